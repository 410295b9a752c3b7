package io.sluice.sql.bind;

import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.Plan;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Collects the values to compute over an input. A column of the input keeps its identity.
final class Projection {
  private final Context context;
  private final Plan input;
  private final Set<Column> available;
  private final List<Plan.Assignment> assignments = new ArrayList<>();
  private final Map<Expr, Column> columns = new LinkedHashMap<>();

  Projection(Context context, Plan input) {
    this.context = context;
    this.input = input;
    this.available = new HashSet<>(input.output());
  }

  /// A plan that puts out exactly the values, each in a column of its own.
  static Plan of(Context context, Plan input, List<Expr> values, List<String> names) {
    Projection projection = new Projection(context, input);
    for (int i = 0; i < values.size(); i++) {
      projection.append(values.get(i), names.get(i));
    }
    return projection.build();
  }

  /// Starts with every column of the input.
  static Projection extending(Context context, Plan input) {
    Projection projection = new Projection(context, input);
    input.output().forEach(column -> projection.append(column.ref(), column.name()));
    return projection;
  }

  /// Adds a column, even if another has the same value.
  Column append(Expr value, String name) {
    Column column;
    if (value instanceof Expr.ColumnRef(Column source)) {
      column = available.remove(source) ? source : context.copy(List.of(source), name);
    } else {
      column = context.ids.newColumn(name, value.type());
      context.declaredModifiers.noteColumn(column, List.of(value));
    }
    assignments.add(new Plan.Assignment(column, value));
    columns.putIfAbsent(value, column);
    return column;
  }

  /// Also finds a value whose subqueries are written alike.
  @Nullable Column find(Expr value) {
    return Equivalence.lookUp(columns, value);
  }

  /// A column with the value, which is new only if it must be.
  Column share(Expr value, String name) {
    Column column = columns.get(value);
    return column == null || Exprs.isVolatile(value) ? append(value, name) : column;
  }

  Plan build() {
    if (assignments.stream().map(Plan.Assignment::column).toList().equals(input.output())) {
      return input;
    }
    SharedValues.Lifter lifter = context.sharedValues.over(input);
    List<Plan.Assignment> lifted = new ArrayList<>();
    for (Plan.Assignment assignment : assignments) {
      lifted.add(new Plan.Assignment(assignment.column(), lifter.lift(assignment.value())));
    }
    return new Plan.Project(lifter.plan(), List.copyOf(lifted));
  }
}
