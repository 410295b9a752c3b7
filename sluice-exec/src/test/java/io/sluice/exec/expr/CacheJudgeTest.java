package io.sluice.exec.expr;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class CacheJudgeTest {
  private static final int ROWS = 2048;

  private final CacheJudge judge = new CacheJudge();

  @Test
  void cheapCallsUseTheCacheForAFewChunksOnly() {
    assertThat(cachedChunks(10_000, 1, 500)).isBetween(1, 10);
  }

  @Test
  void argumentsThatNeverRepeatUseTheCacheSeldom() {
    assertThat(cachedChunks(10_000, 100, ROWS)).isBetween(1, 500);
  }

  @Test
  void slowCallsWithRepeatedArgumentsAlwaysUseTheCache() {
    assertThat(cachedChunks(10_000, 50_000, 3)).isEqualTo(10_000);
  }

  @Test
  void aFunctionThatWasOnlySlowAtFirstIsTimedAgain() {
    cachedChunks(1, 200, 10);
    assertThat(cachedChunks(10_000, 1, 0)).isLessThan(400);
  }

  /// Plays a task whose cache is full after 32 chunks.
  private int cachedChunks(int chunks, long callNanos, int misses) {
    int cached = 0;
    boolean isInUse = false;
    for (int chunk = 0; chunk < chunks; chunk++) {
      boolean isDirect = judge.callsDirectly(ROWS);
      int calls = isDirect ? ROWS : misses;
      if (!isDirect) {
        cached++;
        isInUse = true;
        judge.lookedUp(ROWS, misses, 1, 0);
      }
      if (calls > 0) {
        judge.called(calls, calls * callNanos);
      }
      if (isInUse && (judge.callsAreCheap() || cached % 32 == 0)) {
        isInUse = false;
        judge.endTry();
      }
    }
    return cached;
  }
}
