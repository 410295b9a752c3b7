package io.sluice.exec.pipeline;

/// Assertions with little code behind them, since the controlled scheduler traces all that runs.
final class Checks {
  private Checks() {}

  static void that(boolean condition, String expectation) {
    if (!condition) {
      throw new AssertionError("expected that " + expectation);
    }
  }

  static void equal(Object expected, Object actual, String what) {
    if (!expected.equals(actual)) {
      throw new AssertionError(what + ": expected " + expected + " but got " + actual);
    }
  }
}
