package io.sluice.sql.bind;

/// Where an expression stands, which decides whether it may hold aggregates and windows.
enum Clause {
  SELECT("SELECT"),
  HAVING("HAVING"),
  WHERE("WHERE"),
  JOIN("JOIN conditions"),
  GROUP_BY("GROUP BY"),
  AGGREGATE_ARGUMENT("the arguments of an aggregate"),
  FILTER("FILTER"),
  VALUES("VALUES"),
  LIMIT("LIMIT"),
  OFFSET("OFFSET"),
  FUNCTION_IN_FROM("functions in FROM"),
  RETURNING("RETURNING"),
  UPDATE("UPDATE"),
  MERGE_WHEN("MERGE WHEN conditions"),
  DEFAULT("DEFAULT expressions"),
  EXECUTE("EXECUTE parameters");

  private final String description;

  Clause(String description) {
    this.description = description;
  }

  String description() {
    return description;
  }
}
