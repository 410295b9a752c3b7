package io.sluice.engine.directory;

import io.sluice.engine.catalog.Delta;
import io.sluice.engine.catalog.Version;
import io.sluice.plan.catalog.Definition;
import io.sluice.plan.catalog.SequenceDefinition;
import io.sluice.storage.PlacedSegment;
import io.sluice.storage.SegmentInfo;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/// All that a manifest holds at one moment.
///
/// @param positions of the counters of sequences, by their ids
/// @param commitCount how many records have been logged in the database's life
public record Contents(
    Entry.Header header,
    Version version,
    Map<Long, SequenceDefinition.Position> positions,
    long commitCount) {

  public Contents {
    positions = Map.copyOf(positions);
  }

  /// Those of a new database.
  public static Contents initial(int shardCount) {
    return new Contents(Entry.Header.fresh(shardCount, 0), Version.INITIAL, Map.of(), 0);
  }

  /// @param source hands over the records of a checkpoint, and then any that were logged after it
  public static Contents replay(Consumer<Consumer<byte[]>> source) {
    Replay replay = new Replay(new Contents(new Entry.Header(0, 0, 0), Version.EMPTY, Map.of(), 0));
    source.accept(replay::apply);
    return replay.finish(0);
  }

  /// Reads a manifest up to a mark.
  static Contents read(ManifestReader reader, Mark mark) {
    Mark.Checkpoint checkpoint = mark.checkpoint();
    Contents start =
        replay(each -> reader.forEachRecord(mark, Mark.FIRST_RECORD, checkpoint.end(), each));
    return new Contents(start.header, start.version, start.positions, checkpoint.commitCount())
        .readOn(reader, mark, checkpoint.end());
  }

  public long lastSegmentId() {
    return header.lastSegmentId();
  }

  public int shardCount() {
    return header.nodeCount();
  }

  /// Among those that have a position, whether or not their sequence was committed.
  public long lastCounterId() {
    return positions.keySet().stream().reduce(0L, Math::max);
  }

  /// With the records from a position to the mark.
  Contents readOn(ManifestReader reader, Mark mark, long position) {
    Replay replay = new Replay(this);
    reader.forEachRecord(mark, position, mark.end(), replay::apply);
    return replay.finish(commitCount + replay.recordCount);
  }

  /// Once segments have had these ids.
  Contents past(List<Long> segmentIds) {
    Entry.Header next = header;
    for (long id : segmentIds) {
      next = next.past(id);
    }
    return new Contents(next, version, positions, commitCount);
  }

  /// For a copy, which goes its own way.
  Contents placedAnew() {
    return new Contents(
        Entry.Header.fresh(header.nodeCount(), header.lastSegmentId()),
        version,
        positions,
        commitCount);
  }

  /// Without the counters of sequences that are gone, or that were never committed.
  public Contents withLiveCounters() {
    Map<Long, SequenceDefinition.Position> live = new HashMap<>();
    for (Definition relation : version.relations().values()) {
      if (relation instanceof SequenceDefinition sequence) {
        live.compute(sequence.counter().id(), (id, _) -> positions.get(id));
      }
    }
    return new Contents(header, version, live, commitCount);
  }

  /// The records of a checkpoint, each encoded when it is asked for.
  public Stream<byte[]> records() {
    return Stream.<Entry>concat(
            Stream.of(header, new Entry.Positions(positions)),
            version.deltas().map(Entry.Committed::new))
        .map(EntryFormat::encode);
  }

  /// The segments that have a file of their own.
  List<SegmentInfo> files() {
    return version.segments().stream().filter(Contents::hasFile).toList();
  }

  static boolean hasFile(SegmentInfo segment) {
    return segment.home() instanceof SegmentInfo.InFile;
  }

  static Stream<SegmentInfo> segmentsOf(Delta delta) {
    return delta.rows().stream()
        .flatMap(rows -> rows.edit().put().stream())
        .map(PlacedSegment::info);
  }

  private static final class Replay {
    private final Map<Long, SequenceDefinition.Position> positions;
    private Entry.Header header;
    private Version version;

    private long recordCount;

    Replay(Contents start) {
      header = start.header();
      version = start.version();
      positions = new HashMap<>(start.positions());
    }

    void apply(byte[] record) {
      switch (EntryFormat.decode(record)) {
        case Entry.Header found -> header = found;
        case Entry.Positions(var byCounter) -> positions.putAll(byCounter);
        case Entry.Committed(Delta delta) -> {
          version = version.apply(delta);
          segmentsOf(delta).forEach(each -> header = header.past(each.id()));
        }
      }
      recordCount++;
    }

    Contents finish(long commitCount) {
      return new Contents(header, version, positions, commitCount);
    }
  }
}
