package io.sluice.sql.bind;

import io.sluice.data.error.SqlState;
import io.sluice.plan.Plan;
import io.sluice.plan.Site;
import io.sluice.sql.syntax.Nesting;
import io.sluice.sql.syntax.Query;
import java.util.List;
import java.util.function.Supplier;

/// A query of a `WITH` clause, as later parts of the statement see it.
///
/// @param levels how deep its definition nests, which counts wherever the planner may inline it
/// @param isReadable false for a modification without `RETURNING`
record Cte(
    int id,
    String name,
    Plan.Materialization materialization,
    Plan definition,
    List<String> columnNames,
    int levels,
    boolean isReadable)
    implements CteScope.Entry {

  static Cte of(Context context, Query.Cte written, Supplier<BoundQuery> bind) {
    Nesting.Measured<BoundQuery> definition = context.nesting.measure(bind);
    return new Cte(
        context.ids.newCteId(),
        written.name().text(),
        written.materialization(),
        definition.result().plan(),
        columnNames(written, definition.result()),
        definition.levels(),
        QueryBinder.givesRows(written.query()));
  }

  static List<String> columnNames(Query.Cte written, BoundQuery query) {
    return Rows.rename(
        query.names(),
        written.columns(),
        SqlState.INVALID_COLUMN_REFERENCE,
        "WITH query \"" + written.name().text() + "\"");
  }

  /// Defines the CTEs, the first outermost, for a body.
  static Plan define(List<Cte> ctes, Plan body) {
    Plan plan = body;
    for (Cte cte : ctes.reversed()) {
      plan =
          new Plan.With(
              cte.id, cte.name, cte.materialization, Site.COORDINATOR, cte.definition, plan);
    }
    return plan;
  }
}
