package io.sluice.exec.query;

/// How the end of a flow needs its rows.
enum Intake {
  /// In any order, from any number of tasks.
  UNORDERED,
  /// With batch indexes, from any number of tasks.
  BATCHED,
  /// In order, from one task at a time.
  SERIAL
}
