package io.sluice.data.type;

import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/// Moves timestamps between UTC and one zone's wall clock. It remembers where in the zone's history
/// the last one lay, since neighbouring rows mostly share an offset. Thread-safe.
public final class Zone {
  public static final Zone UTC = new Zone(ZoneOffset.UTC, History.of(ZoneOffset.UTC));

  /// Only regions, of which there are some hundreds.
  private static final Map<ZoneId, History> HISTORIES = new ConcurrentHashMap<>();

  private final ZoneId id;
  private final History history;

  /// Only a hint, so a race over it is harmless.
  private int lastPeriod;

  private Zone(ZoneId id, History history) {
    this.id = id;
    this.history = history;
  }

  public static Zone of(ZoneId id) {
    if (id instanceof ZoneOffset offset) {
      return offset.getTotalSeconds() == 0 ? UTC : new Zone(id, History.of(id));
    }
    return new Zone(id, HISTORIES.computeIfAbsent(id, History::of));
  }

  public ZoneId id() {
    return id;
  }

  public boolean isUtc() {
    return this == UTC;
  }

  /// How far the wall clock is ahead of UTC at an instant.
  public int offsetSeconds(long micros) {
    long[] starts = history.starts();
    int period = lastPeriod;
    if (micros < starts[period] || micros >= starts[period + 1]) {
      if (micros >= starts[starts.length - 1]) {
        Instant instant = Instant.ofEpochSecond(micros / Dates.MICROS_PER_SECOND);
        return id.getRules().getOffset(instant).getTotalSeconds();
      }
      int found = Arrays.binarySearch(starts, micros);
      period = found >= 0 ? found : -found - 2;
      lastPeriod = period;
    }
    return history.offsets()[period];
  }

  public long toLocal(long micros) {
    return micros + offsetMicros(micros);
  }

  /// As a `timestamp`, which may be infinite but not out of range.
  public long toTimestamp(long micros) {
    return Dates.isFiniteTimestamp(micros) ? Dates.checkedTimestamp(0, toLocal(micros)) : micros;
  }

  /// When clocks change, a skipped time takes the earlier offset and a repeated one the later.
  public long toInstant(long local) {
    if (isUtc() || !Dates.isFiniteTimestamp(local)) {
      return local;
    }
    long later = offsetMicros(local + Interval.MICROS_PER_DAY);
    boolean isLater = offsetMicros(local - later) == later;
    return Dates.checkedTimestamp(
        0, local - (isLater ? later : offsetMicros(local - Interval.MICROS_PER_DAY)));
  }

  private long offsetMicros(long micros) {
    return offsetSeconds(micros) * Dates.MICROS_PER_SECOND;
  }

  /// Each offset holds from its start until the next one. The last start ends the table.
  private static final class History {
    private static final long END_SECONDS = Dates.toDays(2100, 1, 1) * 86_400;

    private final long[] starts;
    private final int[] offsets;

    private History(long[] starts, int[] offsets) {
      this.starts = starts;
      this.offsets = offsets;
    }

    long[] starts() {
      return starts;
    }

    int[] offsets() {
      return offsets;
    }

    static History of(ZoneId id) {
      ZoneRules rules = id.getRules();
      List<ZoneOffsetTransition> changes = new ArrayList<>();
      ZoneOffsetTransition next = rules.nextTransition(Instant.MIN);
      for (;
          next != null && next.toEpochSecond() < END_SECONDS;
          next = rules.nextTransition(next.getInstant())) {
        changes.add(next);
      }
      long[] starts = new long[changes.size() + 2];
      int[] offsets = new int[changes.size() + 1];
      starts[0] = Long.MIN_VALUE;
      offsets[0] = rules.getOffset(Instant.MIN).getTotalSeconds();
      for (int i = 0; i < changes.size(); i++) {
        starts[i + 1] = changes.get(i).toEpochSecond() * Dates.MICROS_PER_SECOND;
        offsets[i + 1] = changes.get(i).getOffsetAfter().getTotalSeconds();
      }
      starts[offsets.length] =
          next == null ? Long.MAX_VALUE : END_SECONDS * Dates.MICROS_PER_SECOND;
      return new History(starts, offsets);
    }
  }
}
