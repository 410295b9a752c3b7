package io.sluice.plan.explain;

import io.sluice.data.text.TextForm;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.Plan;
import io.sluice.plan.Quoting;
import io.sluice.plan.SortKey;
import io.sluice.plan.catalog.FileSet;
import io.sluice.plan.catalog.Relation;
import io.sluice.plan.catalog.Schemas;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.plan.function.Intrinsics;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/// Writes expressions as SQL.
final class ExprPrinter {
  static final ExprPrinter UNQUALIFIED = new ExprPrinter(List.of());

  private final Map<Column, String> names;

  /// Columns are qualified when the plan reads more than one relation. A renamed column goes by its
  /// first name, since the projection that renames it is not shown.
  ExprPrinter(List<Plan> preorder) {
    names = new HashMap<>();
    boolean qualifies =
        preorder.stream()
                .filter(node -> node instanceof Plan.Scan || node instanceof Plan.CteScan)
                .count()
            > 1;
    for (Plan node : preorder.reversed()) {
      switch (node) {
        case Plan.Scan scan when qualifies -> qualify(scan.alias(), scan.output());
        case Plan.CteScan scan when qualifies -> qualify(scan.name(), scan.output());
        case Plan.Project project -> {
          for (Plan.Assignment assignment : project.assignments()) {
            if (assignment.value() instanceof Expr.ColumnRef(Column source)) {
              names.put(assignment.column(), print(source));
            }
          }
        }
        default -> {}
      }
    }
  }

  private ExprPrinter(Map<Column, String> names) {
    this.names = names;
  }

  /// Prints each column as the text that the map has for it at that time.
  static ExprPrinter naming(Map<Column, String> names) {
    return new ExprPrinter(names);
  }

  /// As a statement names it.
  static String relation(Relation relation) {
    return switch (relation) {
      case FileSet files -> quoted(files.name());
      case TableDefinition table ->
          table.isTemporary() || table.schema().equals(Schemas.PUBLIC)
              ? Quoting.name(table.name())
              : Quoting.name(table.schema()) + "." + Quoting.name(table.name());
    };
  }

  static String quoted(String text) {
    return "'" + text.replace("'", "''") + "'";
  }

  String print(Column column) {
    return names.getOrDefault(column, Quoting.name(column.name()));
  }

  String print(Plan.Assignment assignment) {
    return print(assignment.value()) + " AS " + Quoting.name(assignment.column().name());
  }

  String print(SortKey key) {
    String nulls = key.nullsFirst() ? " NULLS FIRST" : " NULLS LAST";
    return print(key.column())
        + (key.descending() ? " DESC" : "")
        + (key.nullsFirst() == key.descending() ? "" : nulls);
  }

  /// A condition as it stands after `WHERE`, without the parentheses around its comparisons.
  String printBare(Expr condition) {
    return Exprs.conjuncts(condition).stream()
        .map(
            term ->
                term instanceof Expr.Compare(var operator, var left, var right)
                    ? print(left) + " " + operator.symbol() + " " + print(right)
                    : print(term))
        .collect(Collectors.joining(" AND "));
  }

  String print(Expr expr) {
    return switch (expr) {
      case Expr.ColumnRef(Column column) -> print(column);
      case Expr.Literal literal -> literal(literal);
      case Expr.Call call when Intrinsics.isOnCoordinator(call) ->
          print(call.arguments().getFirst());
      case Expr.Call call -> call(call.function().name(), call.arguments());
      case Expr.Cast cast -> "(" + print(cast.input()) + ")::" + cast.type();
      case Expr.Compare(var operator, var left, var right) ->
          list(List.of(left, right), " " + operator.symbol() + " ");
      case Expr.And(var terms) -> list(terms, " AND ");
      case Expr.Or(var terms) -> list(terms, " OR ");
      case Expr.Not(Expr.IsNull(var input)) -> "(" + print(input) + " IS NOT NULL)";
      case Expr.Not(var input) -> "(NOT " + print(input) + ")";
      case Expr.IsNull(var input) -> "(" + print(input) + " IS NULL)";
      case Expr.InList(var value, var candidates) ->
          "(" + print(value) + " IN " + list(candidates, ", ") + ")";
      case Expr.Case(var branches, var otherwise) ->
          branches.stream()
              .map(when -> " WHEN " + print(when.condition()) + " THEN " + print(when.result()))
              .collect(Collectors.joining("", "CASE", " ELSE " + print(otherwise) + " END"));
      case Expr.Coalesce(var arguments) -> "COALESCE" + list(arguments, ", ");
      case Expr.ScalarSubquery _ -> "(SubPlan)";
      case Expr.Exists _ -> "EXISTS (SubPlan)";
      case Expr.AnySubquery any ->
          "(" + print(any.value()) + " " + any.operator().symbol() + " ANY (SubPlan))";
    };
  }

  private void qualify(String relation, List<Column> columns) {
    columns.forEach(
        column -> names.put(column, Quoting.name(relation) + "." + Quoting.name(column.name())));
  }

  private String call(String name, List<Expr> arguments) {
    if (name.equals("array_of")) {
      return arguments.stream().map(this::print).collect(Collectors.joining(", ", "ARRAY[", "]"));
    }
    if (name.equals("array_get") || name.equals("array_slice")) {
      return arguments.stream()
          .skip(1)
          .map(this::print)
          .collect(Collectors.joining(":", "(" + print(arguments.getFirst()) + ")[", "]"));
    }
    if (name.equals("array_has")) {
      return "(" + print(arguments.getLast()) + " = ANY (" + print(arguments.getFirst()) + "))";
    }
    if (Character.isJavaIdentifierStart(name.charAt(0))) {
      return name + list(arguments, ", ");
    }
    return arguments.size() == 1
        ? "(" + name + " " + print(arguments.getFirst()) + ")"
        : list(arguments, " " + name + " ");
  }

  private String list(List<Expr> items, String separator) {
    return items.stream().map(this::print).collect(Collectors.joining(separator, "(", ")"));
  }

  private static String literal(Expr.Literal literal) {
    Object value = literal.value();
    TypeKind kind = literal.type().kind();
    if (value == null) {
      return "NULL";
    }
    if (value instanceof String text) {
      return quoted(text);
    }
    if (value instanceof BigDecimal number) {
      return number.toPlainString();
    }
    if (kind == TypeKind.BOOLEAN || kind.isInteger()) {
      return value.toString();
    }
    SqlType element = literal.type().element();
    String type = element == null ? kind.sqlName() : element.kind().sqlName() + "[]";
    return quoted(TextForm.of(literal.type()).formatValue(value)) + "::" + type;
  }
}
