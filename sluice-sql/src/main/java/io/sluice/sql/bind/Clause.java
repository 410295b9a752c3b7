package io.sluice.sql.bind;

/// Where an expression stands, which decides whether it may hold aggregates, windows and sets.
enum Clause {
  SELECT("SELECT"),
  HAVING("HAVING"),
  WHERE("WHERE"),
  JOIN("JOIN conditions"),
  GROUP_BY("GROUP BY"),
  AGGREGATE_ARGUMENT("the arguments of an aggregate"),
  FILTER("FILTER"),
  WINDOW_ARGUMENT("the arguments of a window function"),
  WINDOW_DEFINITION("window definitions"),
  FRAME("a window frame"),
  VALUES("VALUES"),
  /// The only row of an `INSERT`.
  SINGLE_ROW("VALUES"),
  LIMIT("LIMIT"),
  OFFSET("OFFSET"),
  FUNCTION_IN_FROM("functions in FROM"),
  RETURNING("RETURNING"),
  UPDATE("UPDATE"),
  MERGE_WHEN("MERGE WHEN conditions"),
  INDEX_EXPRESSION("index expressions"),
  INDEX_PREDICATE("index predicates"),
  DEFAULT("DEFAULT expressions"),
  CHECK("check constraints"),
  EXECUTE("EXECUTE parameters");

  private final String description;

  Clause(String description) {
    this.description = description;
  }

  boolean allowsSets() {
    return this == SELECT || this == GROUP_BY || this == WINDOW_DEFINITION || this == SINGLE_ROW;
  }

  String description() {
    return description;
  }
}
