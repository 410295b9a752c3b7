package io.sluice.engine.directory;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.storage.SegmentInfo;
import io.sluice.storage.SegmentStore;
import io.sluice.storage.disk.Disk;
import io.sluice.storage.disk.SegmentFolder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/// What reading every byte of a database found. A writer may go on meanwhile.
///
/// @param fileCount with `bytes`, what was read, the manifest included
/// @param damage an error for each file that is missing, unreadable or wrong
public record DirectoryCheck(int fileCount, long bytes, List<SluiceException> damage) {
  /// Changes nothing. Throws if the directory holds no database, or one of an unknown format.
  public static DirectoryCheck of(Path path) {
    Layout layout = new Layout(path);
    List<SluiceException> damage = new ArrayList<>();
    try {
      layout.requireDatabase();
      try (LockFile locks = LockFile.open(layout.lockOfReaders());
          Reading reading = Reading.latest(layout, locks, null)) {
        SegmentFolder folder = new SegmentFolder(Disk.REAL, layout.segments(), _ -> {});
        attempt(
            damage,
            () -> {
              try (ManifestReader reader = new ManifestReader(layout.manifest())) {
                reader.requireFlawless(reader.latestMark(locks::isPending));
              }
            });
        reading
            .contents()
            .version()
            .segments()
            .forEach(segment -> attempt(damage, () -> SegmentStore.verify(segment, folder)));
        List<SegmentInfo> files = reading.contents().files();
        return new DirectoryCheck(
            files.size() + 1,
            reading.mark().end() + files.stream().mapToLong(SegmentInfo::bytes).sum(),
            damage);
      }
    } catch (SluiceException failure) {
      if (failure.state() != SqlState.DATA_CORRUPTED) {
        throw failure;
      }
      return new DirectoryCheck(1, 0, List.of(failure));
    }
  }

  private static void attempt(List<SluiceException> damage, Runnable check) {
    try {
      check.run();
    } catch (SluiceException failure) {
      damage.add(failure);
    }
  }
}
