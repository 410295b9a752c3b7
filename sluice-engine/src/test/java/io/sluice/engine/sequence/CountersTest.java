package io.sluice.engine.sequence;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import io.sluice.plan.catalog.Schemas;
import io.sluice.plan.catalog.SequenceDefinition;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/// A crash is a new [Counters] on the same log.
class CountersTest {
  private static final class Log implements SequenceLog {
    final Map<Long, SequenceDefinition.Position> positions = new HashMap<>();
    int records;
    boolean isFull;

    @Override
    public Optional<SequenceDefinition.Position> position(long counter) {
      return Optional.ofNullable(positions.get(counter));
    }

    @Override
    public void record(Map<Long, SequenceDefinition.Position> recorded) {
      if (isFull) {
        throw new SluiceException(SqlState.DISK_FULL, "the disk is full");
      }
      records++;
      positions.putAll(recorded);
    }
  }

  private final Log log = new Log();
  private Counters counters = new Counters(log);

  @Test
  void aCrashRepeatsNoValueAndACloseSkipsNone() {
    SplittableRandom random = new SplittableRandom(1);
    for (int id = 0; id < 50; id++) {
      long sign = random.nextBoolean() ? 1 : -1;
      SequenceDefinition sequence = sequence(id, "public", sign, Long.MAX_VALUE);
      long last = 0;
      boolean maySkip = true;
      for (int step = 0; step < 200; step++) {
        switch (random.nextInt(10)) {
          case 0 -> {
            counters = new Counters(log);
            maySkip = true;
          }
          case 1 -> {
            counters.close();
            counters = new Counters(log);
          }
          case 2 ->
              sequence =
                  sequence.withRules(
                      sequence(id, "public", sign * random.nextLong(1, 1000), Long.MAX_VALUE)
                          .rules());
          default -> {
            long[] values = take(sequence, random.nextInt(1, 60), random.nextInt(100));
            long increment = sequence.rules().increment();
            assertThat(sign * values[0]).isGreaterThan(sign * last);
            assertThat(maySkip || values[0] == last + increment)
                .as("%s follows %s", values[0], last)
                .isTrue();
            last = values[values.length - 1];
            assertThat(last).isEqualTo(values[0] + (values.length - 1) * increment);
            maySkip = false;
          }
        }
      }
    }
  }

  @Test
  void logsOnceForManyValues() {
    SequenceDefinition sequence = sequence(1, "public", 1, Long.MAX_VALUE);
    for (int i = 0; i < 330; i++) {
      take(sequence, 1, 0);
    }
    assertThat(log.records).isEqualTo(10);
  }

  @Test
  void aCrashDoesNotUseUpAShortSequence() {
    SequenceDefinition sequence = sequence(1, "public", 1, Short.MAX_VALUE);
    take(sequence, 2000, 1_000_000);
    counters = new Counters(log);
    assertThat(take(sequence, 1, 0)[0]).isBetween(2001L, 4000L);
  }

  @Test
  void givesNoValueThatItCannotLog() {
    SequenceDefinition sequence = sequence(1, "public", 1, Long.MAX_VALUE);
    take(sequence, 1, 0);
    log.isFull = true;
    assertThatThrownBy(() -> take(sequence, 100, 0)).hasMessage("the disk is full");
    log.isFull = false;
    assertThat(take(sequence, 1, 0)).containsExactly(2);
    log.isFull = true;
    counters.close();
    assertThat(log.positions.get(1L).value()).isGreaterThanOrEqualTo(2);
  }

  @Test
  void aTemporarySequenceIsNeverLogged() {
    SequenceDefinition sequence = sequence(1, Schemas.temporary(1), 1, Long.MAX_VALUE);
    assertThat(take(sequence, 3, 0)).containsExactly(1, 2, 3);
    counters.close();
    assertThat(log.records).isZero();
  }

  @Test
  void threadsShareNoValue() {
    SequenceDefinition sequence = sequence(1, "public", 1, Long.MAX_VALUE);
    long[] all =
        IntStream.range(0, 20_000)
            .parallel()
            .boxed()
            .flatMapToLong(_ -> Arrays.stream(take(sequence, 5, 0)))
            .sorted()
            .toArray();
    assertThat(Arrays.mismatch(all, LongStream.rangeClosed(1, 100_000).toArray())).isEqualTo(-1);
  }

  private long[] take(SequenceDefinition sequence, int count, long expected) {
    long[] values = new long[count];
    counters.of(sequence).take(sequence, values, count, expected);
    return values;
  }

  private static SequenceDefinition sequence(long id, String schema, long increment, long max) {
    long first = Long.signum(increment);
    return new SequenceDefinition(
        id,
        schema,
        "s",
        new SequenceDefinition.Rules(SqlType.BIGINT, first, increment, -max, max, 1, false),
        new SequenceDefinition.Counter(id, first),
        null);
  }
}
