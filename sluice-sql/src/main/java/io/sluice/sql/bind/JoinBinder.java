package io.sluice.sql.bind;

import io.sluice.data.error.SqlState;
import io.sluice.plan.Column;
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
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// Joins two sources. The whole condition goes into the residual.
final class JoinBinder {
  private final Context context;
  private final Rows left;
  private final Rows right;
  private final int offset;
  private final Map<String, List<Field>> tables;
  private Set<Column> lateralReads = Set.of();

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

  /// Says which of the left's columns the right side reads.
  JoinBinder lateral(List<Scope.Use> uses) {
    lateralReads = uses.stream().map(use -> use.ref().column()).collect(Collectors.toSet());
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
    context.outerRows.noteJoin(kind, left, right, condition);
    Plan item =
        lateralReads.isEmpty()
            ? null
            : LateralRows.prepare(context, right.plan(), kind, condition, offset);
    if (item == null) {
      return new Plan.Join(kind, left.plan(), right.plan(), List.of(), condition, null);
    }
    Plan extended = LateralRows.over(left.plan(), item, lateralReads);
    return condition.equals(Expr.TRUE) ? extended : new Plan.Filter(extended, condition);
  }

  private List<Field> allFields() {
    List<Field> fields = new ArrayList<>(left.fields());
    fields.addAll(right.fields());
    return fields;
  }
}
