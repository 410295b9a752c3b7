package io.sluice.engine.directory;

import io.sluice.storage.disk.Disk;
import io.sluice.storage.disk.SegmentFolder;
import java.nio.file.Path;

/// A copy of a database from which a cluster starts. Its segments lie in the cluster's shards, and
/// a replicated table has one set of them.
public final class Seed {
  private Seed() {}

  /// The source stays as it is, and may be in use.
  public static void prepare(
      Path source, Path target, int shardCount, Resharding.Splitter splitter) {
    try (Directory original = FollowedDirectory.open(source, null)) {
      Backup.copy(original, target.toString(), () -> {});
    }
    Layout layout = new Layout(target);
    layout.tidy(Disk.REAL);
    DraftManifest.create(
        Disk.REAL,
        layout,
        new Resharding(layout, Disk.REAL, read(target), shardCount, true).run(splitter));
  }

  public static Contents read(Path seed) {
    try (ManifestReader reader = new ManifestReader(new Layout(seed).manifest())) {
      return Contents.read(reader, reader.latestMark(_ -> false));
    }
  }

  public static SegmentFolder folder(Path seed) {
    return SegmentFolder.unshared(Disk.REAL, new Layout(seed).segments());
  }
}
