package io.sluice.files;

import static java.util.Objects.requireNonNull;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.memory.MemoryAccount;
import io.sluice.data.type.SqlType;
import io.sluice.exec.spi.BlockWriter;
import io.sluice.exec.spi.ColumnFilter;
import io.sluice.exec.spi.MorselSource;
import io.sluice.exec.spi.QueryContext;
import io.sluice.files.format.DiskFile;
import io.sluice.files.format.FileEncoder;
import io.sluice.files.format.FileOptions;
import io.sluice.files.format.Format;
import io.sluice.files.format.LineEncoder;
import io.sluice.files.format.Rejects;
import io.sluice.files.format.SourceFile;
import io.sluice.files.remote.RemoteFiles;
import io.sluice.files.remote.RemoteScope;
import io.sluice.plan.catalog.ColumnDefinition;
import io.sluice.plan.catalog.FileCatalog;
import io.sluice.plan.catalog.FileFormat;
import io.sluice.plan.catalog.FileSet;
import io.sluice.plan.catalog.FileTarget;
import io.sluice.plan.catalog.FileVersion;
import io.sluice.plan.catalog.Urls;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Reads and writes files as one node sees them: on its disks, or on servers. Thread-safe.
public final class LocalFiles implements FileCatalog, AutoCloseable {
  private static final long MAX_PREFETCH_BYTES = 64 << 20;
  private static final Duration PATIENCE_WITH_SERVERS = Duration.ofSeconds(10);
  private static final long MAX_PARTITION_BUFFER_BYTES = 256 << 20;

  private final MemoryAccount memory;
  private final RemoteFiles remote = new RemoteFiles();
  private final Map<String, Rejects> rejects = new ConcurrentHashMap<>();

  /// @param memory pays for looking at files while a statement is bound
  public LocalFiles(MemoryAccount memory) {
    this.memory = memory;
  }

  @Override
  public FileSet describe(String pattern, Map<String, String> options) {
    return find(pattern, new FileOptions(options), null);
  }

  @Override
  public FileSet describeFor(
      @Nullable String pattern, Map<String, String> options, List<ColumnDefinition> target) {
    return find(requireNonNull(pattern), new FileOptions(options), target);
  }

  @Override
  public FileTarget target(
      String path, Map<String, String> options, List<Integer> partitionOrdinals) {
    FileFormat format = FileFormats.choose(path, new FileOptions(options));
    FileTarget target = new FileTarget(path, format, options, partitionOrdinals);
    FilePatterns.toPath(path);
    var _ = layout(target, memory, ZoneOffset.UTC);
    return target;
  }

  /// @param hints only rule out parts of files, so the caller still filters
  public MorselSource scan(
      FileSet files, List<Integer> ordinals, List<ColumnFilter> hints, QueryContext query) {
    Format format =
        FileFormats.create(files.format(), query.memory(), query.clock().zone(), rejectsOf(files));
    List<SourceFile> sources =
        sources(files.files(), query.memory(), query.threads(), query::throwIfStopped);
    FolderColumns folders = new FolderColumns(files);
    return folders.isEmpty()
        ? format.scan(files, sources, ordinals, hints)
        : new FolderScan(folders, format, sources, ordinals, hints);
  }

  /// Null unless the set leaves out bad rows. Only this node can scan such a set, until [#forget].
  public @Nullable Rejects rejectsOf(FileSet files) {
    return rejects.get(files.options().getOrDefault(Rejects.KEY, ""));
  }

  public void forget(FileSet files) {
    rejects.remove(files.options().getOrDefault(Rejects.KEY, ""));
  }

  /// About how many parts of the files can be read apart from each other.
  public long pieces(FileSet files) {
    return FileFormats.create(files.format(), memory, ZoneOffset.UTC, null)
        .pieces(files, sourcesToGlanceAt(files.files()));
  }

  /// Equal on two nodes only if both see the very same files.
  public long fingerprint(List<FileVersion> files) {
    return Fingerprints.of(sourcesToGlanceAt(files));
  }

  public BlockWriter writer(
      FileTarget target, List<String> names, List<SqlType> types, QueryContext query) {
    FileEncoder encoder = encoders(target, names, types, query).get();
    return encoder instanceof LineEncoder lines
        ? new LineFileWriter(target.path(), lines, query)
        : new SingleFileWriter(target.path(), encoder, query);
  }

  /// For a target without a file, whose lines go to a client.
  public LineEncoder lineEncoder(
      FileTarget target, List<String> names, List<SqlType> types, ZoneId zone) {
    if (layout(target, memory, zone).encoders(names, types).get() instanceof LineEncoder lines) {
      return lines;
    }
    throw SluiceException.unsupported("ARRAY with STDOUT");
  }

  public PartitionedWriter partitionedWriter(
      FileTarget target, List<String> names, List<SqlType> types, QueryContext query) {
    long limitBytes = Math.min(memory.limitBytes(), query.memory().limitBytes());
    return new PartitionedWriter(
        target,
        new PartitionFolders(target.partitionOrdinals(), names, types),
        encoders(target, names, types, query),
        query.memory(),
        Math.min(limitBytes / 4, MAX_PARTITION_BUFFER_BYTES));
  }

  /// @param target the columns that `COPY FROM` fills, or null for a query
  public FileSet find(
      String pattern, FileOptions options, @Nullable List<ColumnDefinition> target) {
    return inspect(
        pattern, FilePatterns.expand(pattern).stream().map(DiskFile::at).toList(), options, target);
  }

  /// The same for a URL.
  public FileSet findRemote(
      String url, RemoteScope scope, FileOptions options, @Nullable List<ColumnDefinition> target) {
    return inspect(
        Urls.withoutSecrets(url),
        sources(remote.find(url, scope), memory, 1, scope.checkpoint()),
        options,
        target);
  }

  @Override
  public void close() {
    remote.close();
  }

  private FileSet inspect(
      String pattern,
      List<SourceFile> sources,
      FileOptions options,
      @Nullable List<ColumnDefinition> target) {
    List<String> paths = sources.stream().map(SourceFile::path).toList();
    boolean heedsFolders = target == null && options.flag("hive_partitioning", true);
    boolean addsName = target == null && options.flag("filename", false);
    FileFormat format = FileFormats.choose(paths, options);
    Rejects leftOut = format == FileFormat.CSV ? Rejects.of(options) : null;
    FileSet stored =
        FileFormats.create(format, memory, ZoneOffset.UTC, null)
            .describe(pattern, sources, options, target);
    FileSet files = FolderColumns.addTo(stored, heedsFolders, addsName);
    if (leftOut == null) {
      return files;
    }
    String key = UUID.randomUUID().toString();
    rejects.put(key, leftOut);
    return files.withOption(Rejects.KEY, key);
  }

  private static Supplier<FileEncoder> encoders(
      FileTarget target, List<String> names, List<SqlType> types, QueryContext query) {
    if (types.isEmpty()) {
      throw SluiceException.unsupported("writing a file without columns");
    }
    return layout(target, query.memory(), query.clock().zone()).encoders(names, types);
  }

  private static Format.Layout layout(FileTarget target, MemoryAccount memory, ZoneId zone) {
    FileOptions options = new FileOptions(target.options());
    options.text("format");
    return FileFormats.create(target.format(), memory, zone, null).layout(target.path(), options);
  }

  /// No statement can cancel these reads, so they give up soon.
  private List<SourceFile> sourcesToGlanceAt(List<FileVersion> files) {
    long deadline = System.nanoTime() + PATIENCE_WITH_SERVERS.toNanos();
    return sources(
        files,
        memory,
        1,
        () -> {
          if (System.nanoTime() - deadline > 0) {
            throw new SluiceException(SqlState.IO_ERROR, "the files' server is too slow to answer");
          }
        });
  }

  /// @param readers how many of them may be open at once
  private List<SourceFile> sources(
      List<FileVersion> files, MemoryAccount payer, int readers, Runnable checkpoint) {
    long limitBytes = Math.min(memory.limitBytes(), payer.limitBytes());
    long prefetchBytes = Math.min(limitBytes / 16 / readers, MAX_PREFETCH_BYTES);
    return files.stream()
        .map(
            file ->
                file.access() == null
                    ? new DiskFile(file)
                    : remote.source(file, payer, prefetchBytes, checkpoint))
        .toList();
  }
}
