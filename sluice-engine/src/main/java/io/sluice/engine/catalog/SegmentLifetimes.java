package io.sluice.engine.catalog;

import static java.util.Objects.requireNonNull;

import io.sluice.storage.SegmentInfo;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;

/// Says when a segment can be freed. Readers are numbered as they start. A segment can be seen by
/// those from its writer up to the last that started before it left the database, so a long reader
/// does not hold what came and went after its start. Not thread-safe.
final class SegmentLifetimes {
  private record Retired(SegmentInfo segment, long firstReader, long lastReader) {}

  /// Each open reader, with the retired segments that wait for its end.
  private final NavigableMap<Long, List<Retired>> readers = new TreeMap<>();

  /// For each segment of the current version that this process has written.
  private final Map<Long, Long> writers = new HashMap<>();

  private long newestReader;

  long open() {
    readers.put(++newestReader, new ArrayList<>());
    return newestReader;
  }

  /// Notes a commit, whose reader is still open.
  void commit(long reader, Collection<SegmentInfo> added, Collection<SegmentInfo> removed) {
    added.forEach(segment -> writers.put(segment.id(), reader));
    List<Retired> waiting = requireNonNull(readers.get(reader));
    for (SegmentInfo segment : removed) {
      waiting.add(
          new Retired(
              segment, Objects.requireNonNullElse(writers.remove(segment.id()), 0L), newestReader));
    }
  }

  /// Returns the segments that no one can see any more.
  List<SegmentInfo> close(long reader) {
    List<SegmentInfo> unused = new ArrayList<>();
    for (Retired retired : requireNonNull(readers.remove(reader))) {
      Map.Entry<Long, List<Retired>> oldest = readers.ceilingEntry(retired.firstReader());
      if (oldest != null && oldest.getKey() <= retired.lastReader()) {
        oldest.getValue().add(retired);
      } else {
        unused.add(retired.segment());
      }
    }
    return unused;
  }
}
