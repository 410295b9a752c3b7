package io.sluice.sql.bind;

import io.sluice.plan.Plan;
import io.sluice.sql.type.Operand;
import java.util.List;

/// A query's plan, whose output is exactly the query's columns.
///
/// @param results each column as an operand. Where the query has an unknown literal, it is that
///   literal, which a `UNION` or an `INSERT` may still give another type than text.
record BoundQuery(Plan plan, List<String> names, List<Operand> results) {
  static BoundQuery of(Plan plan, List<String> names, int offset) {
    return new BoundQuery(
        plan, names, plan.output().stream().map(c -> new Operand(c.ref(), offset)).toList());
  }

  BoundQuery withPlan(Plan sameColumns) {
    return new BoundQuery(sameColumns, names, results);
  }

  Rows asRows(String table) {
    return Rows.named(plan, table, names, plan.output());
  }
}
