package io.sluice.engine.sequence;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.plan.catalog.SequenceDefinition;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/// How far one sequence has come. The log is kept ahead of every value that has been given out, so
/// that a crash skips values and repeats none. Thread-safe.
final class Counter {
  private static final long MIN_VALUES_AHEAD = 32;
  private static final long MAX_VALUES_AHEAD = 1 << 20;

  /// A crash may waste no more than this part of what a short sequence has left.
  private static final long WASTE_DIVISOR = 16;

  private final long id;
  private final SequenceLog log;
  private final ReentrantLock lock = new ReentrantLock();
  private SequenceDefinition.Position position;

  /// How many more values the log covers, under those rules.
  private long valuesAhead;

  private SequenceDefinition.@Nullable Rules loggedRules;

  Counter(long id, SequenceDefinition.Position position, SequenceLog log) {
    this.id = id;
    this.position = position;
    this.log = log;
  }

  SequenceDefinition.Position position() {
    lock.lock();
    try {
      return position;
    } finally {
      lock.unlock();
    }
  }

  /// Fills the start of the array with the next values.
  ///
  /// @param expected how many more the caller may soon ask for
  void take(SequenceDefinition sequence, long[] values, int count, long expected) {
    SequenceDefinition.Rules rules = sequence.rules();
    lock.lock();
    try {
      int taken = fill(rules, values, count);
      if (taken > 0) {
        long last = values[taken - 1];
        if (taken > valuesAhead || !rules.equals(loggedRules)) {
          logAhead(rules, last, expected);
        } else {
          valuesAhead -= taken;
        }
        position = new SequenceDefinition.Position(last, true);
      }
      if (taken < count) {
        throw exhausted(sequence);
      }
    } finally {
      lock.unlock();
    }
  }

  void set(SequenceDefinition.Position other) {
    lock.lock();
    try {
      record(other);
      position = other;
    } finally {
      lock.unlock();
    }
  }

  /// The true position, if the log is ahead of it. The caller must record it.
  Optional<SequenceDefinition.Position> giveBack() {
    lock.lock();
    try {
      boolean isAhead = valuesAhead > 0;
      valuesAhead = 0;
      return isAhead ? Optional.of(position) : Optional.empty();
    } finally {
      lock.unlock();
    }
  }

  /// Returns how many values there were.
  private int fill(SequenceDefinition.Rules rules, long[] values, int count) {
    long step = rules.increment();
    long value = position.value();
    int filled = 0;
    if (!position.isCalled()) {
      values[filled++] = value;
    }
    while (filled < count) {
      int run = (int) Math.min(count - filled, stepsLeft(rules, value));
      for (int i = 0; i < run; i++) {
        values[filled + i] = value + (i + 1) * step;
      }
      filled += run;
      if (filled == count || !rules.cycles()) {
        break;
      }
      value = step > 0 ? rules.min() : rules.max();
      values[filled++] = value;
    }
    return filled;
  }

  private void logAhead(SequenceDefinition.Rules rules, long last, long expected) {
    long ahead =
        Math.min(
            Math.clamp(expected, MIN_VALUES_AHEAD, MAX_VALUES_AHEAD),
            stepsLeft(rules, last) / WASTE_DIVISOR);
    record(new SequenceDefinition.Position(last + ahead * rules.increment(), true));
    valuesAhead = ahead;
    loggedRules = rules;
  }

  /// After a failure the log may hold either position, and so covers nothing.
  private void record(SequenceDefinition.Position recorded) {
    valuesAhead = 0;
    log.record(Map.of(id, recorded));
  }

  /// Distances are unsigned, since they can span all of `bigint`.
  private static long stepsLeft(SequenceDefinition.Rules rules, long value) {
    long step = rules.increment();
    if (step > 0 ? value >= rules.max() : value <= rules.min()) {
      return 0;
    }
    long steps =
        step > 0
            ? Long.divideUnsigned(rules.max() - value, step)
            : Long.divideUnsigned(value - rules.min(), -step);
    return steps < 0 ? Long.MAX_VALUE : steps;
  }

  private static SluiceException exhausted(SequenceDefinition sequence) {
    SequenceDefinition.Rules rules = sequence.rules();
    boolean ascends = rules.increment() > 0;
    return new SluiceException(
        SqlState.SEQUENCE_GENERATOR_LIMIT_EXCEEDED,
        "nextval: reached %s value of sequence \"%s\" (%d)"
            .formatted(
                ascends ? "maximum" : "minimum",
                sequence.name(),
                ascends ? rules.max() : rules.min()));
  }

  boolean isKeptIn(SequenceLog other) {
    return log.equals(other);
  }
}
