package io.sluice.storage.segment;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.Map;

/// Segments that stay readable until this is closed, even if they are dropped.
public final class HeldSegments implements AutoCloseable {
  private final Map<Long, Segment> segments;
  private final Runnable afterRelease;

  HeldSegments(Map<Long, Segment> segments, Runnable afterRelease) {
    this.segments = segments;
    this.afterRelease = afterRelease;
    segments.values().forEach(Segment::hold);
  }

  public SegmentView open(long id) {
    return requireNonNull(segments.get(id)).open();
  }

  public Collection<Segment> all() {
    return segments.values();
  }

  @Override
  public void close() {
    segments.values().forEach(Segment::release);
    segments.clear();
    afterRelease.run();
  }
}
