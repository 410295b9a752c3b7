package io.sluice.exec.spi;

/// How many rows one task's test has passed lately. An optional test that drops few rests, for ever
/// longer, and then gets another try, since later rows may differ.
public final class TestRecord {
  private static final int ROWS_PER_VERDICT = 4096;
  private static final double MAX_USEFUL_PASS_RATE = 0.8;
  private static final int MIN_REST_TURNS = 16;
  private static final int MAX_REST_TURNS = 256;

  private final boolean isOptional;
  private int testedRows;
  private int passedRows;
  private double passRate = 0.5;
  private int restingTurns;
  private int nextRestTurns = MIN_REST_TURNS;

  public TestRecord(boolean isOptional) {
    this.isOptional = isOptional;
  }

  /// Whether the test sits out the block or chunk whose turn it is.
  public boolean rests() {
    if (restingTurns == 0) {
      return false;
    }
    restingTurns--;
    return true;
  }

  public double passRate() {
    return passRate;
  }

  public void add(int tested, int passed) {
    testedRows += tested;
    passedRows += passed;
    if (testedRows < ROWS_PER_VERDICT) {
      return;
    }
    passRate = (double) passedRows / testedRows;
    testedRows = 0;
    passedRows = 0;
    if (isOptional && passRate > MAX_USEFUL_PASS_RATE) {
      restingTurns = nextRestTurns;
      nextRestTurns = Math.min(2 * nextRestTurns, MAX_REST_TURNS);
    } else {
      nextRestTurns = MIN_REST_TURNS;
    }
  }
}
