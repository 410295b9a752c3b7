package io.sluice.sql.bind;

import io.sluice.data.error.SqlState;
import io.sluice.plan.Expr;
import io.sluice.sql.syntax.FromItem;
import io.sluice.sql.syntax.Modification;
import io.sluice.sql.syntax.Query;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Binds queries of every form.
final class QueryBinder {
  /// What one query adds to [Context#size] beside its expressions.
  private static final int QUERY_SIZE = 8;

  private final Context context;

  QueryBinder(Context context) {
    this.context = context;
  }

  /// Binds a statement's own query, whose `WITH` may change tables. A modification without
  /// `RETURNING` has no columns.
  BoundQuery bindTop(Query query) {
    Scope scope = Scope.empty(context);
    return query instanceof Query.With with
        ? new WithBinder(context).bind(with, scope, true, this::bind)
        : bind(query, scope);
  }

  BoundQuery bind(Query query, Scope outer) {
    context.grow(QUERY_SIZE, query.offset());
    context.nesting.enter(1, query.offset());
    BoundQuery bound =
        switch (query) {
          case Query.Select select ->
              select(select, new Query.Ordered(select, List.of(), null, null), outer);
          case Query.Values values -> values(values, outer);
          case Query.SetOperation operation -> new SetOperations(context).bind(operation, outer);
          case Query.Ordered ordered -> ordered(ordered, outer);
          case Query.With with -> new WithBinder(context).bind(with, outer, false, this::bind);
          case Query.Inspection inspection -> new Inspections(context, inspection, outer).bind();
          case Modification modification ->
              new ModificationBinder(context).bind(modification, outer, List.of());
        };
    context.nesting.leave(1);
    return bound;
  }

  static @Nullable Modification insertOf(Query query) {
    Query body = query instanceof Query.With with ? with.body() : query;
    return body instanceof Modification insert ? insert : null;
  }

  /// False for a modification without `RETURNING`.
  static boolean givesRows(Query query) {
    Modification insert = insertOf(query);
    return insert == null || !insert.returning().isEmpty();
  }

  private BoundQuery select(Query.Select select, Query.Ordered ordered, Scope outer) {
    return context.blocks.within(select.hints(), () -> block(select, ordered, outer));
  }

  private BoundQuery block(Query.Select select, Query.Ordered ordered, Scope outer) {
    FromBinder from = new FromBinder(context, outer);
    SelectBinder binder = new SelectBinder(context, select, from.bind(select.from()), outer);
    BoundQuery query = binder.bind(ordered);
    if (from.readsPreviousRound() && binder.hasAggregates()) {
      throw Errors.at(
          select.offset(),
          SqlState.INVALID_RECURSION,
          "aggregate functions are not allowed in a recursive query's recursive term");
    }
    return query;
  }

  private BoundQuery ordered(Query.Ordered ordered, Scope outer) {
    if (ordered.query() instanceof Query.Select select) {
      return select(select, ordered, outer);
    }
    Rows rows = bind(ordered.query(), outer).asRows("");
    Query.Select all = Query.Select.of(List.of(), new FromItem.Derived(ordered.query()));
    return new SelectBinder(context, all, rows, outer).bind(ordered);
  }

  private BoundQuery values(Query.Values values, Scope outer) {
    ValuesBinder binder = new ValuesBinder(context, outer);
    List<List<Expr>> rows =
        SetOperations.unifyColumns(context, "VALUES", binder.bindRows(values, false));
    List<String> names =
        IntStream.rangeClosed(1, rows.getFirst().size()).mapToObj(i -> "column" + i).toList();
    return BoundQuery.of(binder.plan(rows, names), names, values.offset());
  }
}
