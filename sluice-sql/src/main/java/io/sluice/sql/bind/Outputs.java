package io.sluice.sql.bind;

import io.sluice.data.error.SqlState;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Plan;
import io.sluice.sql.syntax.Expression;
import io.sluice.sql.syntax.Name;
import io.sluice.sql.syntax.Query;
import io.sluice.sql.type.Literals;
import io.sluice.sql.type.Operand;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/// A bound select list, which `ORDER BY` and `GROUP BY` can refer to by name or position.
record Outputs(List<String> names, List<Operand> values, Map<String, List<Integer>> indexes) {
  private static final int MAX_COLUMNS = 1664;

  Outputs(List<String> names, List<Operand> values) {
    this(names, values, ColumnLists.indexesByName(names));
  }

  static Outputs bind(List<Query.Item> items, Scope scope, ExpressionBinder binder) {
    List<String> names = new ArrayList<>();
    List<Operand> values = new ArrayList<>();
    for (Query.Item item : items) {
      if (item.value() instanceof Expression.Star star) {
        for (Scope.Use use : scope.expand(star)) {
          names.add(use.field().name());
          values.add(new Operand(use.ref(), use.offset()));
        }
      } else {
        values.add(binder.bind(item.value()));
        names.add(item.alias() == null ? binder.outputName(item.value()) : item.alias().text());
      }
      checkWidth(values.size(), item.value().offset());
    }
    return new Outputs(List.copyOf(names), List.copyOf(values));
  }

  static void checkWidth(int columns, int offset) {
    if (columns > MAX_COLUMNS) {
      throw Errors.at(
          offset, SqlState.TOO_MANY_COLUMNS, "a row can have at most %s columns", MAX_COLUMNS);
    }
  }

  /// The index of the output that a key names, or -1 if the key is an expression of its own.
  int find(Expression key, String construct) {
    return switch (key) {
      case Expression.Reference(List<Name> parts) when parts.size() == 1 ->
          byName(parts.getFirst(), construct);
      case Expression.Numeral(String text, int offset)
          when Literals.numeral(text, offset) instanceof Expr.Literal(_, Long position) -> {
        if (position < 1 || position > names.size()) {
          throw Errors.at(
              offset,
              SqlState.INVALID_COLUMN_REFERENCE,
              "%s position %s is not in select list",
              construct,
              position);
        }
        yield position.intValue() - 1;
      }
      case Expression.Numeral _, Expression.Text _, Expression.Null _, Expression.Truth _ ->
          throw Errors.at(
              key.offset(), SqlState.SYNTAX_ERROR, "non-integer constant in %s", construct);
      default -> -1;
    };
  }

  private int byName(Name name, String construct) {
    List<Integer> found = indexes.getOrDefault(name.text(), List.of(-1));
    int first = found.getFirst();
    for (int other : found.subList(1, found.size())) {
      if (!values.get(other).expr().equals(values.get(first).expr())) {
        throw Errors.at(
            name.offset(),
            SqlState.AMBIGUOUS_COLUMN,
            "%s \"%s\" is ambiguous",
            construct,
            name.text());
      }
    }
    return first;
  }

  /// The query whose plan puts out these values.
  BoundQuery computedBy(Plan plan) {
    List<Column> columns = plan.output();
    List<Operand> results = new ArrayList<>();
    for (Operand value : values) {
      results.add(value.isUnknown() ? value : value.with(columns.get(results.size()).ref()));
    }
    return new BoundQuery(plan, names, List.copyOf(results));
  }
}
