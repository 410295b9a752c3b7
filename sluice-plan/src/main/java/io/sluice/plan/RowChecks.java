package io.sluice.plan;

import java.util.List;

/// What each row that is written to a table must satisfy. The planner only carries it along.
///
/// @param row stands for the table's columns in the rules, and nowhere else in the plan
public record RowChecks(List<Column> row, List<Rule> rules) {
  public static final RowChecks NONE = new RowChecks(List.of(), List.of());

  /// @param violation true for a row that raises 23514 with the message
  public record Rule(Expr violation, String message) {}
}
