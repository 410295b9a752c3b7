package io.sluice.storage.key;

import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Hashes;
import java.util.List;
import java.util.LongSummaryStatistics;

/// A range of leads, which is empty if `min` exceeds `max`.
public record Leads(long min, long max) {
  public static final Leads NONE = new Leads(Long.MAX_VALUE, Long.MIN_VALUE);

  /// Also stands for keys that have no lead.
  public static final Leads ALL = new Leads(Long.MIN_VALUE, Long.MAX_VALUE);

  /// Covers the values of the type that have these hashes.
  public static Leads of(SqlType type, List<Long> hashes) {
    if (!type.isCounted()) {
      return ALL;
    }
    LongSummaryStatistics leads = hashes.stream().mapToLong(Hashes::longOf).summaryStatistics();
    return new Leads(leads.getMin(), leads.getMax());
  }

  public Leads cover(Leads other) {
    return new Leads(Math.min(min, other.min), Math.max(max, other.max));
  }

  boolean mayMeet(Leads bounds) {
    return equals(ALL) || Math.max(min, bounds.min) <= Math.min(max, bounds.max);
  }
}
