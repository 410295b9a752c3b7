package io.sluice.sql.bind;

import static java.util.Objects.requireNonNull;

import io.sluice.data.error.SluiceException;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.plan.Expr;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.plan.Statement;
import io.sluice.plan.catalog.ColumnDefinition;
import io.sluice.plan.catalog.Index;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.plan.function.Intrinsics;
import io.sluice.plan.function.Placeholders;
import io.sluice.sql.syntax.Command;
import io.sluice.sql.syntax.Expression;
import io.sluice.sql.syntax.Modification;
import io.sluice.sql.syntax.Query;
import io.sluice.sql.type.Operand;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/// Binds an `INSERT` of one row, which is to run for many rows of parameters, as one statement. Its
/// source is a series of the rows' numbers, with a function of the number for each parameter.
public final class BatchBinder {
  private final Context context;
  private final List<SqlType> types;
  private final Plan.Series numbers;

  public BatchBinder(Context context, List<SqlType> types, int firstRow, int rowCount) {
    this.context = context;
    this.types = types;
    numbers =
        new Plan.Series(
            context.ids.newColumn("row", SqlType.BIGINT), firstRow, firstRow + rowCount - 1L, 1);
  }

  /// Empty if the outcome could differ from that of running it for each row in turn, or if a count
  /// could be other than one. That it cannot be bound in this way says nothing against the
  /// statement.
  public Optional<Statement.Run> bind(Command command) {
    if (!(command instanceof Command.Run run
        && run.query() instanceof Modification.Insert insert
        && insert.source() instanceof Query.Values values
        && values.rows().size() == 1)) {
      return Optional.empty();
    }
    context.batch = this;
    Statement.Run bound;
    try {
      bound = (Statement.Run) new StatementBinder(context).bind(command);
    } catch (SluiceException _) {
      return Optional.empty();
    }
    // Any further source could be the table, whose rows change from one turn to the next.
    int sources = BoundPlans.leaves(bound.plan(), true).size();
    Modification.OnConflict conflict = insert.conflict();
    boolean isAlike =
        conflict == null
            ? sources == 1
            : sources == 2
                && insert.returning().isEmpty()
                && updatesNoKey(conflict, requireNonNull(Plans.countedWrite(bound.plan())).table());
    return isAlike ? Optional.of(bound) : Optional.empty();
  }

  /// A plan that puts out the table's columns. Nothing but these values may have parameters.
  Plan rows(
      List<Expression> cells, List<ColumnDefinition> targets, TableDefinition table, Scope scope) {
    Projection columns = new Projection(context, numbers);
    List<Expr> parameters = new ArrayList<>();
    for (SqlType type : types) {
      boolean isUntyped = type.kind() == TypeKind.UNKNOWN;
      Expr value =
          columns
              .append(
                  Intrinsics.batchValue(
                      parameters.size(), numbers.column(), isUntyped ? SqlType.TEXT : type),
                  "$" + (parameters.size() + 1))
              .ref();
      parameters.add(isUntyped ? Placeholders.untyped(value) : value);
    }
    context.parameters = parameters;
    List<Operand> row = new ExpressionBinder(context, scope, Clause.VALUES).bindAll(cells);
    context.parameters = List.of();
    RowValues values = new RowValues(context, table);
    return Projection.of(
        context,
        columns.build(),
        values.complete(targets, InsertBinder.assign(values, row, targets), 0),
        values.names());
  }

  /// Two rows that meet the same key then fail the statement, and any others are independent.
  private static boolean updatesNoKey(Modification.OnConflict conflict, TableDefinition table) {
    Set<String> keys =
        table.indexes().stream()
            .filter(Index::isUnique)
            .flatMap(index -> index.ordinals().stream())
            .map(table.columnNames()::get)
            .collect(Collectors.toSet());
    return conflict.where() == null
        && !conflict.assignments().isEmpty()
        && conflict.assignments().stream()
            .flatMap(each -> each.columns().stream())
            .noneMatch(name -> keys.contains(name.text()));
  }
}
