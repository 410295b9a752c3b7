package io.sluice.engine.directory;

import io.sluice.data.error.SluiceException;
import io.sluice.storage.SegmentInfo;
import io.sluice.storage.disk.Disk;
import io.sluice.storage.disk.SegmentFolder;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;

/// Deletes the segment files that this process has given up, once no backup or other process can
/// need them. Thread-safe.
final class RetiredFiles {
  /// The file was part of the database at no count of commits outside this range.
  private record Retired(long id, long from, long until) {}

  private final SegmentFolder folder;
  private final LockFile locks;

  /// For each file that has been committed, a count of commits at which it was not yet there or had
  /// just come.
  private final Map<Long, Long> births = new ConcurrentHashMap<>();

  private final Queue<Retired> waiting = new ConcurrentLinkedQueue<>();
  private volatile long commitCount;

  RetiredFiles(Disk disk, Path path, LockFile locks) {
    folder = new SegmentFolder(disk, path, this::retire);
    this.locks = locks;
  }

  SegmentFolder folder() {
    return folder;
  }

  /// Retires every file that the contents do not name. Nothing may be writing one.
  void keepOnly(Contents contents) {
    births.clear();
    noteCommitted(contents.files(), 0, contents.commitCount());
    folder.list().stream()
        .filter(id -> !births.containsKey(id))
        .forEach(id -> waiting.add(new Retired(id, 0, commitCount)));
    sweep();
  }

  /// The segments came with the commits that took the count from one number to the other.
  void noteCommitted(List<SegmentInfo> segments, long from, long to) {
    segments.stream()
        .filter(Contents::hasFile)
        .forEach(segment -> births.putIfAbsent(segment.id(), from));
    commitCount = to;
  }

  /// Tries again those that had to wait.
  void sweep() {
    waiting.removeIf(this::tryToDelete);
  }

  private void retire(long id) {
    long until = commitCount;
    Retired file = new Retired(id, Objects.requireNonNullElse(births.remove(id), until), until);
    if (!tryToDelete(file)) {
      waiting.add(file);
    }
  }

  private boolean tryToDelete(Retired file) {
    try {
      if (locks.isPinned(file.from(), file.until())) {
        return false;
      }
      folder.disk().delete(folder.pathOf(file.id()));
      return true;
    } catch (SluiceException _) {
      // The next sweep or the next open will do it.
      return false;
    }
  }
}
