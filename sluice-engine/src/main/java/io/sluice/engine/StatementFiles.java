package io.sluice.engine;

import io.sluice.data.error.SluiceException;
import io.sluice.engine.node.Cluster;
import io.sluice.engine.node.SharedFiles;
import io.sluice.engine.settings.S3Settings;
import io.sluice.engine.settings.Settings;
import io.sluice.exchange.spool.TempFiles;
import io.sluice.files.LocalFiles;
import io.sluice.files.format.FileOptions;
import io.sluice.files.format.Rejects;
import io.sluice.files.remote.RemoteScope;
import io.sluice.plan.catalog.ColumnDefinition;
import io.sluice.plan.catalog.FileCatalog;
import io.sluice.plan.catalog.FileFormat;
import io.sluice.plan.catalog.FileSet;
import io.sluice.plan.catalog.FileTarget;
import io.sluice.plan.catalog.RejectedRow;
import io.sluice.plan.catalog.Urls;
import io.sluice.storage.disk.Disk;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// The files of one statement. What its client sends becomes a temporary one, so that it is parsed
/// in parallel, and is still there if the statement runs again after a conflict.
final class StatementFiles implements FileCatalog, AutoCloseable {
  /// The line with which older clients end their rows.
  private static final Pattern END_MARKER = Pattern.compile("(?:^|(?<=[\r\n]))\\\\\\.\r?\n?\\z");

  private static final int TAIL_BYTES = 5;
  private static final Map<String, String> TEXT_FORMAT =
      Map.of("format", "text", "header", "false", "delimiter", "\t");

  private final Cluster cluster;
  private final LocalFiles files;
  private final Client client;
  private final StatementScope scope;
  private final SessionState session;
  private final List<Result.Warning> warnings;

  /// Of the latest attempt.
  private final List<Rejects> rejects = new ArrayList<>(0);

  private @Nullable Path input;

  StatementFiles(
      Cluster cluster,
      Client client,
      SessionState session,
      StatementScope scope,
      List<Result.Warning> warnings) {
    this.session = session;
    this.warnings = warnings;
    this.cluster = cluster;
    files = cluster.files();
    this.client = client;
    this.scope = scope;
  }

  @Override
  public FileSet describe(String pattern, Map<String, String> options) {
    return find(pattern, options, null);
  }

  @Override
  public FileSet describeFor(
      @Nullable String pattern, Map<String, String> options, List<ColumnDefinition> target) {
    if (pattern != null) {
      return find(pattern, options, target);
    }
    String format = options.getOrDefault("format", "").toLowerCase(Locale.ROOT);
    return find(
        received(target, format).toString(),
        format.equals("binary") ? TEXT_FORMAT : options,
        target);
  }

  @Override
  public FileTarget target(
      String path, Map<String, String> options, List<Integer> partitionOrdinals) {
    return files.target(path, options, partitionOrdinals);
  }

  /// Forgets an earlier attempt of the statement.
  void beginAttempt() {
    rejects.clear();
  }

  /// For a statement that has run to its end.
  void reportRejects() {
    long count = rejects.stream().mapToLong(Rejects::count).sum();
    if (count > 0) {
      notice(
          count
              + (count == 1 ? " row was" : " rows were")
              + " skipped; sluice_rejects has the details");
    }
  }

  /// The error, without the name of a file that the client knows nothing of.
  SluiceException explain(SluiceException failure) {
    String context = failure.report().context();
    return input == null || context == null
        ? failure
        : failure.context(context.replace("file \"" + input + "\"", "COPY from STDIN"));
  }

  @Override
  public void close() {
    if (input != null) {
      Disk.REAL.delete(input);
    }
  }

  private FileSet find(
      String pattern, Map<String, String> options, @Nullable List<ColumnDefinition> target) {
    FileOptions given = new FileOptions(options, scope.guesses().misfits(), this::notice);
    FileSet found =
        Urls.isUrl(pattern)
            ? files.findRemote(pattern, remoteScope(), given, target)
            : files.find(pattern, given, target);
    if (found.format() == FileFormat.CSV || found.format() == FileFormat.JSON) {
      scope.guesses().noteMade();
    }
    Rejects leftOut = files.rejectsOf(found);
    if (leftOut != null) {
      rejects.add(leftOut);
      boolean isFirst = rejects.size() == 1;
      scope.atClose(
          () -> {
            files.forget(found);
            if (isFirst && rejects.contains(leftOut)) {
              session.setRejectedRows(rejectedRows());
            }
          });
      return found;
    }
    return scope.settings().get(Settings.SHARED_FILES)
        ? SharedFiles.offer(found, files, cluster.members(), scope.roster())
        : found;
  }

  private List<RejectedRow> rejectedRows() {
    return rejects.stream()
        .flatMap(each -> each.rows().stream())
        .map(row -> row.file().equals(String.valueOf(input)) ? row.in("STDIN") : row)
        .toList();
  }

  private void notice(String message) {
    warnings.add(new Result.Warning(Result.Level.NOTICE, message));
  }

  private RemoteScope remoteScope() {
    Settings settings = scope.settings();
    return new RemoteScope(
        S3Settings.access(settings, System.getenv()),
        scope::throwIfCancelled,
        new TempFiles(
            Path.of(settings.get(Settings.TEMP_DIRECTORY)), settings.get(Settings.TEMP_FILE_LIMIT)),
        scope::atClose);
  }

  private Path received(List<ColumnDefinition> target, String format) {
    if (input != null) {
      return input;
    }
    Path directory = Path.of(scope.settings().get(Settings.TEMP_DIRECTORY));
    try {
      input = Files.createTempFile(directory, "sluice-", ".copy");
      try (RandomAccessFile file = new RandomAccessFile(input.toFile(), "rw")) {
        Consumer<ByteBuffer> receiver = bytes -> append(file, bytes, directory);
        if (format.equals("binary")) {
          client
              .input()
              .receiveBinary(target.stream().map(ColumnDefinition::type).toList(), receiver);
        } else {
          client.input().receive(target.size(), receiver);
        }
        if (format.matches("text|csv")) {
          dropEndMarker(file);
        }
      }
      return input;
    } catch (IOException failure) {
      throw TempFiles.failed("write", directory, failure);
    }
  }

  private void append(RandomAccessFile file, ByteBuffer bytes, Path directory) {
    scope.throwIfCancelled();
    try {
      TempFiles.requireWithin(
          file.getFilePointer() + bytes.remaining(),
          scope.settings().get(Settings.TEMP_FILE_LIMIT));
      while (bytes.hasRemaining()) {
        file.getChannel().write(bytes);
      }
    } catch (IOException failure) {
      throw TempFiles.failed("write", directory, failure);
    }
  }

  private static void dropEndMarker(RandomAccessFile file) throws IOException {
    byte[] tail = new byte[(int) Math.min(file.length(), TAIL_BYTES)];
    file.seek(file.length() - tail.length);
    file.readFully(tail);
    Matcher marker = END_MARKER.matcher(new String(tail, StandardCharsets.ISO_8859_1));
    if (marker.find()) {
      file.setLength(file.length() - marker.group().length());
    }
  }
}
