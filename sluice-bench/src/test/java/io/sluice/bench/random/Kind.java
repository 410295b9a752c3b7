package io.sluice.bench.random;

import java.util.List;

/// The types that random queries use, each with values that tables and literals draw from.
enum Kind {
  INT("integer", "0", "1", "2", "3", "-1", "5", "7", "100", "2147483647", "-2147483648"),
  BIG(
      "bigint",
      "0",
      "1",
      "2",
      "3",
      "-4",
      "4294967296",
      "9223372036854775807",
      "-9223372036854775808"),
  NUM("numeric(12,2)", "0", "1", "1.5", "2", "-0.01", "3.25", "9999999999.99", "-9999999999.99"),
  FLOAT(
      "double precision",
      "0",
      "-0",
      "1",
      "1.5",
      "-2",
      "1e308",
      "5e-324",
      "NaN",
      "Infinity",
      "-Infinity"),
  TEXT("text", "", "a", "A", "b", "ab", "a ", "é", "😀z", "a%", "a rather longer string than most"),
  BOOL("boolean", "t", "f"),
  DATE(
      "date",
      "2024-02-29",
      "2024-03-01",
      "2023-12-31",
      "1970-01-01",
      "1969-12-31",
      "0100-01-01",
      "9000-12-31"),
  INTS("integer[]", "{}", "{1}", "{1,2}", "{2,1}", "{NULL}", "{1,NULL,3}", "{-2147483648,0}");

  static final List<Kind> ALL = List.of(values());

  final String sql;

  @SuppressWarnings("ImmutableEnumChecker")
  private final List<String> samples;

  Kind(String sql, String... samples) {
    this.sql = sql;
    this.samples = List.of(samples);
  }

  String literal(Dice dice, double nullShare) {
    return (dice.chance(nullShare) ? "NULL" : "'" + dice.pick(samples) + "'") + "::" + sql;
  }
}
