package io.sluice.engine.directory;

import static java.util.Objects.requireNonNull;

import io.sluice.engine.catalog.CatalogStore;
import io.sluice.engine.catalog.Journal;
import io.sluice.engine.catalog.Version;
import io.sluice.engine.node.Cluster;
import io.sluice.engine.sequence.SequenceLog;
import io.sluice.storage.disk.Disk;
import io.sluice.storage.disk.SegmentFolder;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/// A directory of which this process is the one writer.
public final class WritableDirectory implements Directory {
  /// @param nodeCount null for as many as it has, or one if it is new
  /// @param minLogBytes a shorter log is never worth a checkpoint
  public record Options(Disk disk, @Nullable Integer nodeCount, long minLogBytes) {
    public static Options of(@Nullable Integer nodeCount) {
      return new Options(Disk.REAL, nodeCount, 2 << 20);
    }
  }

  private static final long SWEEP_MILLIS = 500;

  private final Layout layout;
  private final LockFile locks;
  private final LockFile.Hold writer;
  private final int nodeCount;
  private final long lastCounterId;
  private final RetiredFiles retired;
  private final ScheduledExecutorService background = Background.named("sluice-checkpoint");
  private final Log log;

  /// Null once it is attached, so that the segments in it can be freed.
  private @Nullable Contents opened;

  private WritableDirectory(
      Layout layout,
      Options options,
      LockFile locks,
      LockFile.Hold writer,
      Resharding.Splitter splitter) {
    this.layout = layout;
    this.locks = locks;
    this.writer = writer;
    Disk disk = options.disk();
    if (!layout.hasDatabase()) {
      DraftManifest.create(
          disk, layout, Contents.initial(Objects.requireNonNullElse(options.nodeCount(), 1)));
    }
    Mark mark;
    Contents found;
    try (ManifestReader reader = new ManifestReader(layout.manifest())) {
      mark = reader.latestMark(_ -> false);
      found = Contents.read(reader, mark);
    }
    ManifestWriter manifest = new ManifestWriter(disk, layout, locks, mark);
    try {
      layout.tidy(disk);
      retired = new RetiredFiles(disk, layout.segments(), locks);
      lastCounterId = found.lastCounterId();
      found = found.past(retired.folder().list()).withLiveCounters();
      retired.keepOnly(found);
      if (options.nodeCount() != null && options.nodeCount() != found.header().nodeCount()) {
        found = reshard(manifest, found, options.nodeCount(), splitter);
      }
    } catch (RuntimeException | Error failure) {
      try (manifest) {
        throw failure;
      }
    }
    opened = found;
    nodeCount = found.header().nodeCount();
    log = new Log(manifest, found, retired, background, options.minLogBytes());
    var _ =
        background.scheduleWithFixedDelay(
            retired::sweep, SWEEP_MILLIS, SWEEP_MILLIS, TimeUnit.MILLISECONDS);
  }

  /// Creates the database if the directory is missing or empty, and recovers it after a crash.
  public static Directory open(Path path, Options options, Resharding.Splitter splitter) {
    Layout layout = new Layout(path);
    // A directory that holds something else must not get a lock file.
    if (!layout.hasDatabase()) {
      Layout.createDirectories(options.disk(), path);
    }
    LockFile locks = LockFile.open(layout.lock());
    LockFile.Hold writer = null;
    try {
      writer = locks.holdWriter();
      return new WritableDirectory(layout, options, locks, writer, splitter);
    } catch (RuntimeException | Error failure) {
      try (locks;
          LockFile.Hold _ = writer) {
        throw failure;
      }
    }
  }

  @Override
  public Path path() {
    return layout.root();
  }

  @Override
  public int nodeCount() {
    return nodeCount;
  }

  @Override
  public Version version() {
    return requireNonNull(opened).version();
  }

  @Override
  public SegmentFolder folder() {
    return retired.folder();
  }

  @Override
  public Journal journal() {
    return log;
  }

  @Override
  public SequenceLog sequences() {
    return log;
  }

  @Override
  public Optional<Path> tempDirectory() {
    return Optional.of(layout.temp());
  }

  @Override
  public boolean isReadOnly() {
    return false;
  }

  @Override
  public void attach(Cluster cluster, CatalogStore catalog) {
    cluster.register(version().segments(), requireNonNull(opened).header().lastSegmentId());
    opened = null;
    catalog.skipIdsTo(lastCounterId);
  }

  @Override
  public void catchUp() {}

  @Override
  public void close() {
    try (locks;
        writer) {
      background.close();
      log.close();
      retired.sweep();
    }
  }

  /// The old manifest holds until the new one replaces it, and the files of the loser go.
  private Contents reshard(
      ManifestWriter manifest, Contents before, int nodeCount, Resharding.Splitter splitter) {
    Contents after;
    try {
      after =
          new Resharding(layout, retired.folder().disk(), before, nodeCount, false).run(splitter);
    } catch (RuntimeException | Error failure) {
      retired.keepOnly(before);
      throw failure;
    }
    try (DraftManifest draft = manifest.draft(after)) {
      manifest.replaceBy(draft, List.of());
    }
    retired.keepOnly(after);
    return after;
  }
}
