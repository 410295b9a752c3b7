package io.sluice.sql.bind;

import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Plan;
import io.sluice.sql.syntax.Expression;
import io.sluice.sql.syntax.FromItem;
import io.sluice.sql.syntax.Modification;
import io.sluice.sql.syntax.Name;
import io.sluice.sql.syntax.Nesting;
import io.sluice.sql.syntax.Query;
import io.sluice.sql.type.Operand;
import java.util.ArrayList;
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

  /// Binds a statement's own query, whose `WITH` may hold an `INSERT`. An `INSERT` without
  /// `RETURNING` has no columns.
  BoundQuery bindTop(Query query) {
    Scope scope = Scope.empty(context);
    return query instanceof Query.With with ? with(with, scope, true) : bind(query, scope);
  }

  BoundQuery bind(Query query, Scope outer) {
    context.grow(QUERY_SIZE, query.offset());
    context.nesting.enter(1, query.offset());
    BoundQuery bound =
        switch (query) {
          case Query.Select select -> select(select, List.of(), outer);
          case Query.Values values -> values(values, outer);
          case Query.Union union -> union(union, outer);
          case Query.Ordered ordered -> ordered(ordered, outer);
          case Query.With with -> with(with, outer, false);
          case Modification insert ->
              new ModificationBinder(context).bind(insert, outer, List.of());
        };
    context.nesting.leave(1);
    return bound;
  }

  static @Nullable Modification insertOf(Query query) {
    Query body = query instanceof Query.With with ? with.body() : query;
    return body instanceof Modification insert ? insert : null;
  }

  /// False for an `INSERT` without `RETURNING`.
  static boolean givesRows(Query query) {
    Modification insert = insertOf(query);
    return insert == null || !insert.returning().isEmpty();
  }

  private BoundQuery select(Query.Select select, List<Query.SortItem> order, Scope outer) {
    Rows source = new FromBinder(context, outer).bind(select.from());
    return new SelectBinder(context, select, source, outer).bind(order);
  }

  private BoundQuery with(Query.With with, Scope outer, boolean mayWrite) {
    List<Cte> ctes = new ArrayList<>();
    Scope scope = outer;
    for (Query.Cte cte : with.ctes()) {
      Name name = cte.name();
      context.nesting.reach(ctes.size() + 1, name.offset());
      if (ctes.stream().anyMatch(earlier -> earlier.name().equals(name.text()))) {
        throw Errors.at(
            name.offset(),
            SqlState.DUPLICATE_ALIAS,
            "WITH query name \"%s\" specified more than once",
            name.text());
      }
      if (!mayWrite && insertOf(cte.query()) != null) {
        throw Errors.at(
            name.offset(),
            SqlState.FEATURE_NOT_SUPPORTED,
            "WITH clause containing a data-modifying statement must be at the top level");
      }
      ctes.add(define(cte, scope));
      scope = scope.with(ctes.getLast());
    }
    if (with.body() instanceof Modification insert) {
      return new ModificationBinder(context).bind(insert, scope, ctes);
    }
    context.nesting.enter(ctes.size(), with.offset());
    BoundQuery body = bind(with.body(), scope);
    context.nesting.leave(ctes.size());
    return body.withPlan(Cte.define(ctes, body.plan()));
  }

  private Cte define(Query.Cte cte, Scope scope) {
    Nesting.Measured<BoundQuery> definition =
        context.nesting.measure(() -> bind(cte.query(), scope));
    String name = cte.name().text();
    return new Cte(
        context.ids.newCteId(),
        name,
        cte.materialization(),
        definition.result().plan(),
        Rows.rename(
            definition.result().names(),
            cte.columns(),
            SqlState.INVALID_COLUMN_REFERENCE,
            "WITH query \"" + name + "\""),
        definition.levels(),
        givesRows(cte.query()));
  }

  private BoundQuery ordered(Query.Ordered ordered, Scope outer) {
    BoundQuery query;
    if (ordered.query() instanceof Query.Select select) {
      query = select(select, ordered.order(), outer);
    } else {
      Rows rows = bind(ordered.query(), outer).asRows("");
      Query.Select all = Query.Select.of(List.of(), new FromItem.Derived(ordered.query()));
      query = new SelectBinder(context, all, rows, outer).bind(ordered.order());
    }
    long count = rowCount(ordered.limit(), Clause.LIMIT, Plan.UNLIMITED, outer);
    long skipped = rowCount(ordered.skip(), Clause.OFFSET, 0, outer);
    // OFFSET 0 stays: it is how one keeps an outer filter from running on the query's inputs.
    boolean isFence = ordered.skip() instanceof Expression.Numeral;
    return count == Plan.UNLIMITED && skipped == 0 && !isFence
        ? query
        : query.withPlan(new Plan.Limit(query.plan(), count, skipped));
  }

  private long rowCount(@Nullable Expression written, Clause clause, long ifNull, Scope outer) {
    if (written == null) {
      return ifNull;
    }
    ExpressionBinder binder = new ExpressionBinder(context, outer, clause);
    Expr count = context.casts.require(binder.bind(written), SqlType.BIGINT, clause.description());
    long value = binder.constant(count, written.offset()).value() instanceof Long n ? n : ifNull;
    if (value < 0) {
      throw Errors.at(
          written.offset(),
          clause == Clause.LIMIT
              ? SqlState.INVALID_ROW_COUNT_IN_LIMIT_CLAUSE
              : SqlState.INVALID_ROW_COUNT_IN_RESULT_OFFSET_CLAUSE,
          "%s must not be negative",
          clause.description());
    }
    return value;
  }

  private BoundQuery values(Query.Values values, Scope outer) {
    ValuesBinder binder = new ValuesBinder(context, outer);
    List<List<Expr>> rows = unifyColumns("VALUES", binder.bindRows(values, false));
    List<String> names =
        IntStream.rangeClosed(1, rows.getFirst().size()).mapToObj(i -> "column" + i).toList();
    return BoundQuery.of(binder.plan(rows, names), names, values.offset());
  }

  /// `a UNION ALL b UNION c UNION ALL d` is the distinct rows of `a`, `b` and `c`, and then `d`.
  private BoundQuery union(Query.Union union, Scope outer) {
    List<BoundQuery> branches = new ArrayList<>(List.of(bind(union.first(), outer)));
    List<String> names = branches.getFirst().names();
    int distinctCount = 0;
    for (Query.Branch branch : union.rest()) {
      branches.add(bind(branch.query(), outer));
      distinctCount = branch.keepsAll() ? distinctCount : branches.size();
      if (branches.getLast().names().size() != names.size()) {
        throw Errors.at(
            branch.query().offset(),
            SqlState.SYNTAX_ERROR,
            "each UNION query must have the same number of columns");
      }
    }
    List<List<Expr>> typed =
        unifyColumns("UNION", branches.stream().map(BoundQuery::results).toList());
    List<Plan> inputs = new ArrayList<>();
    for (BoundQuery branch : branches) {
      inputs.add(Projection.of(context, branch.plan(), typed.get(inputs.size()), names));
    }
    if (distinctCount > 0) {
      List<Plan> merged = inputs.subList(0, distinctCount);
      Plan all = concatenate(context, merged, names);
      merged.clear();
      inputs.addFirst(distinct(all));
    }
    return BoundQuery.of(concatenate(context, inputs, names), names, union.offset());
  }

  /// An aggregate without keys would give a row even for no input.
  private static Plan distinct(Plan input) {
    return input.output().isEmpty()
        ? new Plan.Limit(input, 1, 0)
        : new Plan.Aggregate(input, input.output(), List.of(), Plan.Phase.SINGLE);
  }

  /// The inputs' columns have the same types.
  static Plan concatenate(Context context, List<Plan> inputs, List<String> names) {
    if (inputs.size() == 1) {
      return inputs.getFirst();
    }
    List<List<Column>> sources = inputs.stream().map(Plan::output).toList();
    List<Column> output =
        IntStream.range(0, sources.getFirst().size())
            .mapToObj(
                i ->
                    context.copy(
                        sources.stream().map(source -> source.get(i)).toList(), names.get(i)))
            .toList();
    return new Plan.UnionAll(List.copyOf(inputs), sources, output);
  }

  /// Converts each column of equally long rows to its common type.
  private List<List<Expr>> unifyColumns(String construct, List<List<Operand>> rows) {
    List<List<Expr>> columns = new ArrayList<>();
    for (int i = 0; i < rows.getFirst().size(); i++) {
      int index = i;
      columns.add(
          context.commonType.unify(construct, rows.stream().map(row -> row.get(index)).toList()));
    }
    return IntStream.range(0, rows.size())
        .mapToObj(row -> columns.stream().map(column -> column.get(row)).toList())
        .toList();
  }
}
