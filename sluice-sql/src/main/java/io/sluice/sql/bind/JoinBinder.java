package io.sluice.sql.bind;

import io.sluice.data.error.SqlState;
import io.sluice.plan.Comparison;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.JoinKind;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.sql.syntax.Expression;
import io.sluice.sql.syntax.FromItem;
import io.sluice.sql.syntax.Name;
import io.sluice.sql.type.Operand;
import io.sluice.sql.type.Spelling;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Joins two sources. The whole condition goes into the residual.
final class JoinBinder {
  private final Context context;
  private final Rows left;
  private final Rows right;
  private final int offset;
  private final Map<String, List<Field>> tables;
  private boolean isLateral;

  JoinBinder(Context context, Rows left, Rows right, int offset) {
    this.context = context;
    this.left = left;
    this.right = right;
    this.offset = offset;
    this.tables = new LinkedHashMap<>(left.tables());
    right
        .tables()
        .forEach(
            (name, fields) -> {
              if (tables.containsKey(name) && left.hasSchemaFor(name) && right.hasSchemaFor(name)) {
                tables.put(name, Rows.AMBIGUOUS);
              } else {
                addTable(name, fields);
              }
            });
  }

  private void addTable(String name, List<Field> fields) {
    if (tables.put(name, fields) != null) {
      throw Errors.at(
          offset, SqlState.DUPLICATE_ALIAS, "table name \"%s\" specified more than once", name);
    }
  }

  /// Says that the right side reads the left's columns.
  JoinBinder lateral(boolean readsLeft) {
    isLateral = readsLeft;
    return this;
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
      case FromItem.Using(List<Name> names, var alias) ->
          names.isEmpty() ? cross() : using(join.kind(), names, alias);
      case FromItem.Natural _ ->
          using(
              join.kind(),
              left.names().stream()
                  .filter(Set.copyOf(right.names())::contains)
                  .map(name -> new Name(name, true, offset))
                  .toList(),
              null);
    };
  }

  /// Each pair of columns merges into one, and those come first.
  private Rows using(JoinKind kind, List<Name> names, @Nullable Name alias) {
    Set<Field> others = new LinkedHashSet<>(allFields());
    FieldIndex leftFields = new FieldIndex(context, left.fields());
    FieldIndex rightFields = new FieldIndex(context, right.fields());
    List<Expr> conditions = new ArrayList<>();
    Map<String, Expr> merged = new LinkedHashMap<>();
    for (Name name : names) {
      Field leftField = find(leftFields, name, "left");
      Field rightField = find(rightFields, name, "right");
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
      others.remove(leftField);
      others.remove(rightField);
    }
    Projection projection = Projection.extending(context, join(kind, Exprs.and(conditions)));
    List<Field> fields = new ArrayList<>();
    merged.forEach((name, value) -> fields.add(new Field("", name, projection.share(value, name))));
    if (alias != null) {
      addTable(alias.text(), List.copyOf(fields));
    }
    fields.addAll(others);
    return new Rows(projection.build(), fields, tables);
  }

  private Field find(FieldIndex side, Name name, String which) {
    List<Field> found = side.matching(name);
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
    context.usedColumns.add(found.getFirst().column());
    return found.getFirst();
  }

  private Plan join(JoinKind kind, Expr condition) {
    Plan extended = isLateral && kind == JoinKind.INNER ? overLeft(right.plan()) : null;
    if (extended == null) {
      return new Plan.Join(kind, left.plan(), right.plan(), List.of(), condition, null);
    }
    return condition.equals(Expr.TRUE) ? extended : new Plan.Filter(extended, condition);
  }

  /// A lateral side that reads no table, such as `unnest(t.tags)`, runs on the left rows
  /// themselves. That needs no join, and keeps their order.
  private @Nullable Plan overLeft(Plan side) {
    if (side.equals(Rows.single().plan())) {
      return left.plan();
    }
    boolean isPerRow =
        side instanceof Plan.Project || side instanceof Plan.Expand || side instanceof Plan.Filter;
    Plan input = isPerRow ? overLeft(side.inputs().getFirst()) : null;
    if (input != null && side instanceof Plan.Project project) {
      List<Plan.Assignment> assignments = new ArrayList<>();
      left.plan().output().forEach(column -> assignments.add(Plan.Assignment.identity(column)));
      assignments.addAll(project.assignments());
      return new Plan.Project(input, List.copyOf(assignments));
    }
    return input == null ? null : Plans.withInputs(side, List.of(input));
  }

  private List<Field> allFields() {
    List<Field> fields = new ArrayList<>(left.fields());
    fields.addAll(right.fields());
    return fields;
  }
}
