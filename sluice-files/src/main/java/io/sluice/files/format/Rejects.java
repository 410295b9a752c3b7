package io.sluice.files.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.plan.catalog.RejectedRow;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/// The rows that `ON_ERROR` lets one reading of files leave out. Thread-safe.
public final class Rejects {
  /// In `FileSet.options`, the name under which the coordinator's scan finds this.
  public static final String KEY = "rejects";

  private static final int MAX_KEPT = 10_000;
  private static final int MAX_KEPT_BYTES = 4096;

  private record Place(String path, long start) {}

  private record Reject(
      SourceFile source,
      Charset encoding,
      long end,
      @Nullable String column,
      SqlState state,
      String message) {}

  private final long limit;
  private final NavigableMap<Place, Reject> first =
      new TreeMap<>(Comparator.comparing(Place::path).thenComparingLong(Place::start));
  private long count;

  private Rejects(long limit) {
    this.limit = limit;
  }

  /// Null unless the options ask for rows to be left out.
  public static @Nullable Rejects of(FileOptions options) {
    boolean ignores =
        switch (options.keyword("on_error", "stop")) {
          case "stop" -> false;
          case "ignore" -> true;
          default -> throw FileOptions.invalid("on_error", "stop or ignore");
        };
    int limit = options.integer("reject_limit", 0, 1, Integer.MAX_VALUE);
    if (limit > 0 && !ignores) {
      throw new SluiceException(
          SqlState.INVALID_PARAMETER_VALUE, "REJECT_LIMIT requires ON_ERROR to be set to IGNORE");
    }
    return ignores ? new Rejects(limit == 0 ? Long.MAX_VALUE : limit) : null;
  }

  /// Returns an error if that is one too many.
  public synchronized @Nullable SluiceException add(
      TextFile file, long start, long end, @Nullable String column, SluiceException cause) {
    String message = cause.report().message();
    Reject reject =
        new Reject(
            file.source(),
            file.encoding(),
            end,
            column,
            cause.state(),
            message.substring(0, Math.min(message.length(), MAX_KEPT_BYTES)));
    // A plan may scan a file more than once.
    count += first.put(new Place(file.path(), start), reject) == null ? 1 : 0;
    if (first.size() > MAX_KEPT) {
      first.pollLastEntry();
    }
    return count <= limit
        ? null
        : new SluiceException(
                SqlState.INVALID_TEXT_REPRESENTATION,
                "skipped more than REJECT_LIMIT (%d) rows".formatted(limit))
            .detail(reject.message);
  }

  public synchronized long count() {
    return count;
  }

  /// The first of them, with their lines, for which it reads the files again.
  public synchronized List<RejectedRow> rows() {
    List<RejectedRow> rows = new ArrayList<>();
    for (var next = first.firstEntry(); next != null; ) {
      Reject opening = next.getValue();
      try (TextFile counted = new TextFile(opening.source, opening.encoding);
          TextFile quoted = new TextFile(opening.source, opening.encoding)) {
        Lines.Counter lines = new Lines.Counter(counted);
        for (;
            next != null && next.getKey().path.equals(counted.path());
            next = first.higherEntry(next.getKey())) {
          long start = next.getKey().start;
          Reject reject = next.getValue();
          byte[] bytes = new byte[(int) Math.min(reject.end - start, MAX_KEPT_BYTES)];
          String text = new String(bytes, 0, quoted.readUpTo(start, bytes, 0, bytes.length), UTF_8);
          rows.add(
              new RejectedRow(
                  counted.path(),
                  lines.lineOf(start),
                  reject.column,
                  reject.state.code(),
                  asText(reject.message),
                  asText(text.replaceFirst("\r?\n?\\z", ""))));
        }
      } catch (SluiceException _) {
        // The file has changed or gone, so its lines cannot be told.
        break;
      }
    }
    return rows;
  }

  private static String asText(String any) {
    return any.replace('\0', '\uFFFD');
  }
}
