package io.sluice.storage.key;

import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Hashes;

/// A range of leads, which is empty if `min` exceeds `max`.
public record Leads(long min, long max) {
  public static final Leads NONE = new Leads(Long.MAX_VALUE, Long.MIN_VALUE);
  public static final Leads ALL = new Leads(Long.MIN_VALUE, Long.MAX_VALUE);

  /// Those of the values of a key's first column that have the hashes. NULL has the lead of one
  /// value.
  public static Leads of(SqlType type, long[] hashes, int count) {
    if (!type.isCounted()) {
      return ALL;
    }
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    for (int i = 0; i < count; i++) {
      long lead = Hashes.longOf(hashes[i]);
      min = Math.min(min, lead);
      max = Math.max(max, lead);
    }
    return new Leads(min, max);
  }

  public Leads cover(Leads other) {
    return new Leads(Math.min(min, other.min), Math.max(max, other.max));
  }

  boolean meet(Leads other) {
    return Math.max(min, other.min) <= Math.min(max, other.max);
  }
}
