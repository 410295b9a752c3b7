package io.sluice.sql.bind;

import io.sluice.data.error.SqlState;
import io.sluice.plan.Comparison;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.JoinKind;
import io.sluice.plan.Plan;
import io.sluice.sql.syntax.Expression;
import io.sluice.sql.syntax.FromItem;
import io.sluice.sql.syntax.Name;
import io.sluice.sql.type.Operand;
import io.sluice.sql.type.Spelling;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/// Joins two sources. The whole condition goes into the residual.
final class JoinBinder {
  private final Context context;
  private final Rows left;
  private final Rows right;
  private final int offset;
  private final Map<String, List<Field>> tables;

  JoinBinder(Context context, Rows left, Rows right, int offset) {
    this.context = context;
    this.left = left;
    this.right = right;
    this.offset = offset;
    this.tables = new LinkedHashMap<>(left.tables());
    for (Map.Entry<String, List<Field>> table : right.tables().entrySet()) {
      if (tables.put(table.getKey(), table.getValue()) != null) {
        throw Errors.at(
            offset,
            SqlState.DUPLICATE_ALIAS,
            "table name \"%s\" specified more than once",
            table.getKey());
      }
    }
  }

  Rows cross() {
    return new Rows(join(JoinKind.INNER, Expr.TRUE), allFields(), tables);
  }

  Rows bind(FromItem.Join join, Scope outer) {
    return switch (join.match()) {
      case FromItem.On(Expression condition) -> {
        List<Field> fields = allFields();
        ExpressionBinder binder =
            new ExpressionBinder(context, outer.with(fields, tables), Clause.JOIN);
        yield new Rows(join(join.kind(), binder.condition(condition, "JOIN/ON")), fields, tables);
      }
      case FromItem.Using(List<Name> names) ->
          names.isEmpty() ? cross() : using(join.kind(), names);
      case FromItem.Natural _ ->
          using(
              join.kind(),
              left.names().stream()
                  .filter(Set.copyOf(right.names())::contains)
                  .map(name -> new Name(name, true, offset))
                  .toList());
    };
  }

  /// Each pair of columns merges into one, and those come first.
  private Rows using(JoinKind kind, List<Name> names) {
    List<Field> others = allFields();
    List<Expr> conditions = new ArrayList<>();
    Map<String, Expr> merged = new LinkedHashMap<>();
    for (Name name : names) {
      Field leftField = find(left, name, "left");
      Field rightField = find(right, name, "right");
      Operand leftValue = new Operand(leftField.column().ref(), name.offset());
      Operand rightValue = new Operand(rightField.column().ref(), name.offset());
      List<Expr> sides = context.commonType.unify("JOIN/USING", List.of(leftValue, rightValue));
      Expr value =
          switch (kind) {
            case FULL -> new Expr.Coalesce(sides);
            case RIGHT -> sides.getLast();
            default -> sides.getFirst();
          };
      if (merged.put(name.text(), value) != null) {
        throw Errors.at(
            name.offset(),
            SqlState.DUPLICATE_COLUMN,
            "column name \"%s\" appears more than once in USING clause",
            name.text());
      }
      conditions.add(
          context.comparisons.compare(Comparison.EQUAL, leftValue, rightValue, name.offset()));
      others.removeAll(List.of(leftField, rightField));
    }
    Projection projection = Projection.extending(context, join(kind, Exprs.and(conditions)));
    List<Field> fields = new ArrayList<>();
    merged.forEach((name, value) -> fields.add(new Field("", name, projection.share(value, name))));
    fields.addAll(others);
    return new Rows(projection.build(), fields, tables);
  }

  private Field find(Rows side, Name name, String which) {
    List<Field> found = Scope.matching(context, side.fields(), name);
    if (found.isEmpty()) {
      throw Spelling.suggest(
          Errors.at(
              name.offset(),
              SqlState.UNDEFINED_COLUMN,
              "column \"%s\" specified in USING clause does not exist in %s table",
              name.text(),
              which),
          name.text(),
          side.names());
    }
    if (found.size() > 1) {
      throw Errors.at(
          name.offset(),
          SqlState.AMBIGUOUS_COLUMN,
          "common column name \"%s\" appears more than once in %s table",
          name.text(),
          which);
    }
    return found.getFirst();
  }

  private Plan join(JoinKind kind, Expr condition) {
    return new Plan.Join(kind, left.plan(), right.plan(), List.of(), condition, null);
  }

  private List<Field> allFields() {
    List<Field> fields = new ArrayList<>(left.fields());
    fields.addAll(right.fields());
    return fields;
  }
}
