package io.sluice.sql.bind;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.JoinKind;
import io.sluice.plan.Plan;
import io.sluice.plan.RowChecks;
import io.sluice.plan.catalog.Index;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.plan.function.Intrinsics;
import io.sluice.sql.syntax.Modification;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/// Binds `ON CONFLICT` as a join of the proposed rows to the table. `DO UPDATE` deletes the rows
/// that it finds, and inserts their new versions among the new rows.
final class ConflictBinder {
  private static final String EXCLUDED = "excluded";

  private final Context context;
  private final Modification.Target written;
  private final Modification.OnConflict clause;
  private final Scope outer;
  private final TargetRows target;
  private final TableDefinition table;

  ConflictBinder(
      Context context, Modification.Target written, Modification.OnConflict clause, Scope outer) {
    this.context = context;
    this.written = written;
    this.clause = clause;
    this.outer = outer;
    target = scan();
    table = target.table();
  }

  /// @param source puts out the table's columns
  BoundQuery bind(Plan source, Returning returning) {
    List<Index> arbiters = Arbiters.of(context, clause, target, outer.with(target.rows()));
    ProposedRows proposed = new ProposedRows(context, source, requirement(source.output()));
    if (!clause.assignments().isEmpty()) {
      return update(proposed, source.output(), arbiters.getFirst(), returning);
    }
    Plan rows = arbiters.isEmpty() ? source : absent(proposed, arbiters);
    List<Column> columns = rows.output();
    return returning.bind(
        returning.row(rows, table, columns),
        table,
        List.of(),
        columns,
        input -> new Plan.Insert(input, table, columns, returning.isWanted()));
  }

  private Plan absent(ProposedRows proposed, List<Index> arbiters) {
    Plan rows = proposed.plan();
    for (Index index : arbiters) {
      Rows stored = index.equals(arbiters.getFirst()) ? target.rows() : scan().rows();
      rows =
          new Plan.Join(
              JoinKind.ANTI,
              rows,
              stored.plan(),
              List.of(),
              proposed.matches(index, stored.columns()),
              null);
    }
    return proposed.firstOfEachKey(rows, arbiters);
  }

  private BoundQuery update(
      ProposedRows proposed, List<Column> columns, Index arbiter, Returning returning) {
    List<Column> before = target.rows().columns();
    Rows excluded = Rows.named(proposed.plan(), EXCLUDED, table.columnNames(), columns);
    Scope scope =
        outer.with(
            written.name().equals(EXCLUDED)
                ? ambiguous(excluded)
                : new JoinBinder(context, target.rows(), excluded, clause.offset()).cross());
    Expr isNew = new Expr.IsNull(target.id().ref());
    List<Plan> subqueries = new ArrayList<>();
    List<Expr> updated =
        new RowValues(context, table)
            .updated(
                target.values(),
                clause.assignments(),
                scope,
                query -> subqueries.add(new Plan.Filter(query, new Expr.Not(isNew))));
    Expr acts =
        clause.where() == null
            ? Expr.TRUE
            : choose(
                isNew,
                Expr.TRUE,
                new ExpressionBinder(context, scope, Clause.WHERE)
                    .condition(clause.where(), "WHERE"));
    Plan joined =
        new Plan.Join(
            JoinKind.LEFT,
            proposed.plan(),
            target.rows().plan(),
            List.of(),
            proposed.matches(arbiter, before),
            null);
    Projection stored =
        Projection.extending(
            context,
            ModificationBinder.joinRows(proposed.actingOnce(joined, arbiter, acts), subqueries));
    List<Column> after = new ArrayList<>();
    for (Column column : columns) {
      after.add(
          stored.append(choose(isNew, column.ref(), updated.get(after.size())), column.name()));
    }
    return returning.bind(
        returning.row(stored.build(), table, after),
        table,
        before,
        after,
        rows ->
            new Plan.Insert(
                new Plan.Delete(rows, table, target.id(), Plan.Repeats.FAIL, true),
                table,
                List.copyOf(after),
                returning.isWanted()));
  }

  /// What a table that is called `excluded` lets the clause see.
  private Rows ambiguous(Rows excluded) {
    return new Rows(
        excluded.plan(),
        Stream.concat(target.rows().fields().stream(), excluded.fields().stream()).toList(),
        Map.of(EXCLUDED, Rows.AMBIGUOUS));
  }

  /// As in PostgreSQL, a proposed row must be fit to store even if it meets a conflict.
  private Expr requirement(List<Column> columns) {
    List<Expr.When> faults = new ArrayList<>();
    for (int ordinal = 0; ordinal < columns.size(); ordinal++) {
      if (table.columns().get(ordinal).notNull()) {
        faults.add(
            new Expr.When(
                new Expr.IsNull(columns.get(ordinal).ref()),
                Intrinsics.raise(table.nullViolation(ordinal))));
      }
    }
    RowChecks checks = new CheckBinder(context).rules(table);
    Map<Column, Expr> row = new HashMap<>();
    checks.row().forEach(column -> row.put(column, columns.get(row.size()).ref()));
    for (RowChecks.Rule rule : checks.rules()) {
      faults.add(
          new Expr.When(
              Exprs.substitute(rule.violation(), row),
              Intrinsics.raise(new SluiceException(SqlState.CHECK_VIOLATION, rule.message()))));
    }
    return faults.isEmpty() ? Expr.TRUE : new Expr.Case(List.copyOf(faults), Expr.TRUE);
  }

  private TargetRows scan() {
    return TargetRows.scan(context, written, "INSERT into");
  }

  private static Expr choose(Expr condition, Expr then, Expr otherwise) {
    return new Expr.Case(List.of(new Expr.When(condition, then)), otherwise);
  }
}
