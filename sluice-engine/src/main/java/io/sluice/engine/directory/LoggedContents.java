package io.sluice.engine.directory;

import io.sluice.engine.catalog.Delta;
import io.sluice.engine.catalog.Version;
import io.sluice.plan.catalog.SequenceDefinition;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/// Follows what a log adds up to, for its next checkpoint, without applying each commit again. Only
/// [#position] may be called without the log's lock.
public final class LoggedContents {
  private final Map<Long, SequenceDefinition.Position> positions;
  private Entry.Header header;
  private long commitCount;

  /// The last version that a commit started from, and the commits since.
  private Version base;

  private List<Delta> sinceBase = List.of();

  public LoggedContents(Contents start) {
    positions = new ConcurrentHashMap<>(start.positions());
    header = start.header();
    commitCount = start.commitCount();
    base = start.version();
  }

  public static List<byte[]> recordsOf(List<Delta> commits) {
    return commits.stream().map(Entry.Committed::new).map(EntryFormat::encode).toList();
  }

  public static List<byte[]> recordsOf(Map<Long, SequenceDefinition.Position> reached) {
    return List.of(EntryFormat.encode(new Entry.Positions(reached)));
  }

  /// Once their records are durable.
  public void add(List<Delta> commits, Version before) {
    commits.stream().flatMap(Contents::segmentsOf).forEach(each -> header = header.past(each.id()));
    base = before;
    sinceBase = List.copyOf(commits);
    commitCount += commits.size();
  }

  /// Once their record is durable.
  public void add(Map<Long, SequenceDefinition.Position> reached) {
    positions.putAll(reached);
    commitCount++;
  }

  public Optional<SequenceDefinition.Position> position(long counter) {
    return Optional.ofNullable(positions.get(counter));
  }

  long commitCount() {
    return commitCount;
  }

  public Contents contents() {
    Version version = base;
    for (Delta delta : sinceBase) {
      version = version.apply(delta);
    }
    return new Contents(header, version, positions, commitCount);
  }
}
