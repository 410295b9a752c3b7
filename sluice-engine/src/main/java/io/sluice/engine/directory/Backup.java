package io.sluice.engine.directory;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.engine.catalog.Version;
import io.sluice.storage.SegmentInfo;
import io.sluice.storage.SegmentStore;
import io.sluice.storage.disk.Disk;
import io.sluice.storage.disk.SegmentFolder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.BiConsumer;

/// Copies what has been committed in a directory to a new one, while its writer goes on. The copy's
/// manifest comes last, so an unfinished copy is never taken for a database.
public final class Backup {
  private Backup() {}

  /// The copy is verified and durable when this returns, and gone if it throws.
  ///
  /// @param checkCancelled throws to end it
  public static void copy(Directory source, String name, Runnable checkCancelled) {
    Path target = Directory.resolve(name);
    Layout from = new Layout(source.path());
    Layout to = new Layout(target);
    Disk disk = source.folder().disk();
    requireVacant(to);
    if (target.startsWith(Directory.resolve(from.root().toString()))) {
      throw new SluiceException(
          SqlState.INVALID_PARAMETER_VALUE,
          "a backup cannot be inside the directory of its database");
    }
    try (LockFile locks = LockFile.open(from.lockOfReaders());
        Reading reading = Reading.latest(from, locks, null)) {
      write(
          disk,
          to,
          reading.contents().placedAnew(),
          (segment, copies) -> {
            checkCancelled.run();
            SegmentStore.verify(segment, source.folder());
            disk.copy(source.folder().pathOf(segment.id()), copies.pathOf(segment.id()));
          });
    }
  }

  /// The same for a cluster, whose copy is a database of one node.
  ///
  /// @param latest has the counters of sequences, and is no older than the version
  /// @param copier puts a verified and synced copy of a file into the folder
  public static void gather(
      Version version,
      Contents latest,
      String name,
      BiConsumer<SegmentInfo, SegmentFolder> copier) {
    Layout to = new Layout(Directory.resolve(name));
    requireVacant(to);
    Contents pinned =
        new Contents(latest.header(), version, latest.positions(), latest.commitCount());
    // One shard takes any segment whole, so there is nothing to split.
    Contents gathered =
        new Resharding(to, Disk.REAL, pinned, 1, false).run((staged, _) -> staged.version());
    write(Disk.REAL, to, gathered.withLiveCounters(), copier);
  }

  private static void write(
      Disk disk, Layout to, Contents contents, BiConsumer<SegmentInfo, SegmentFolder> copier) {
    Layout.createDirectories(disk, to.root());
    try (LockFile locks = LockFile.open(to.lock());
        LockFile.Hold _ = locks.holdWriter()) {
      requireVacant(to);
      SegmentFolder copies = SegmentFolder.unshared(disk, to.segments());
      try {
        disk.createDirectory(to.segments());
        contents.files().forEach(segment -> copier.accept(segment, copies));
        copies.sync();
        disk.syncDirectory(to.root());
        DraftManifest.create(disk, to, contents);
      } catch (RuntimeException failure) {
        try {
          remove(to, copies);
        } catch (SluiceException again) {
          failure.addSuppressed(again);
        }
        throw failure;
      }
    }
  }

  private static void remove(Layout copy, SegmentFolder segments) {
    segments.disk().delete(copy.manifest());
    if (Files.exists(segments.path())) {
      segments.list().forEach(segments::retire);
      segments.disk().delete(segments.path());
    }
  }

  private static void requireVacant(Layout target) {
    if (!target.isVacant()) {
      throw new SluiceException(
              SqlState.DUPLICATE_FILE,
              "\"%s\" exists, and is not an empty directory".formatted(target.root()))
          .hint("A backup never overwrites anything.");
    }
  }
}
