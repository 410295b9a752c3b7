package io.sluice.bench;

/// Helps to write statements.
final class Sql {
  private Sql() {}

  static String literal(Object value) {
    return "'" + value.toString().replace("'", "''") + "'";
  }
}
