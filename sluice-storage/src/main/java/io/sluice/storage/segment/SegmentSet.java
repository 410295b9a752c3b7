package io.sluice.storage.segment;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.storage.format.EncodedSegment;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The segments of one node by id, and who holds them. Thread-safe, and it calls nothing that may
/// charge memory under its lock, since a charge may come back to [#moveOut].
public final class SegmentSet implements AutoCloseable {
  private final Map<Long, Segment> segments = new HashMap<>();

  /// Dropped segments that scans may still hold, and that closing must reach.
  private final Set<Segment> lingering = new HashSet<>();

  private final Runnable afterRelease;

  public SegmentSet(Runnable afterRelease) {
    this.afterRelease = afterRelease;
  }

  public synchronized boolean contains(long id) {
    return segments.containsKey(id);
  }

  public synchronized void add(long id, Segment segment) {
    segments.put(id, segment);
  }

  public synchronized HeldSegments hold(Collection<Long> ids) {
    Map<Long, Segment> held = HashMap.newHashMap(ids.size());
    for (Long id : ids) {
      Segment segment = segments.get(id);
      if (segment == null) {
        throw new SluiceException(
            SqlState.INTERNAL_ERROR, "the node has no segment %016x".formatted(id));
      }
      held.put(id, segment);
    }
    return new HeldSegments(held, this::tidy);
  }

  /// Ids that it does not have are ignored.
  public void drop(List<Long> ids) {
    List<Segment> dropped;
    synchronized (this) {
      dropped = ids.stream().map(segments::remove).filter(Objects::nonNull).toList();
      lingering.addAll(dropped);
    }
    dropped.forEach(Segment::release);
    tidy();
  }

  /// Swaps resident segments for stored copies, while that is wanted.
  ///
  /// @param takesHeld whether to move those too whose memory a scan would go on holding
  public void moveOut(
      BooleanSupplier isWanted, boolean takesHeld, Function<EncodedSegment, Segment> storer) {
    for (Iterator<Long> ids = ids().iterator(); ids.hasNext() && isWanted.getAsBoolean(); ) {
      long id = ids.next();
      ResidentSegment resident = holdResident(id, takesHeld);
      if (resident != null) {
        try {
          replace(id, resident, storer.apply(resident.encode())).release();
        } finally {
          resident.release();
        }
      }
    }
    tidy();
  }

  @Override
  public void close() {
    List<Segment> all;
    synchronized (this) {
      all = Stream.concat(segments.values().stream(), lingering.stream()).toList();
      segments.clear();
      lingering.clear();
    }
    all.forEach(Segment::close);
  }

  public synchronized List<Long> ids() {
    return List.copyOf(segments.keySet());
  }

  private synchronized @Nullable ResidentSegment holdResident(long id, boolean takesHeld) {
    if (segments.get(id) instanceof ResidentSegment resident
        && (takesHeld || resident.holderCount() == 1)) {
      resident.hold();
      return resident;
    }
    return null;
  }

  /// Returns the one of the two that it does not keep.
  private synchronized Segment replace(long id, Segment old, Segment copy) {
    if (!segments.replace(id, old, copy)) {
      return copy;
    }
    lingering.add(old);
    return old;
  }

  private void tidy() {
    synchronized (this) {
      lingering.removeIf(segment -> segment.holderCount() == 0);
    }
    afterRelease.run();
  }
}
