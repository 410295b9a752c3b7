package io.sluice.files.format;

import io.sluice.data.error.Misfit;
import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import java.nio.charset.Charset;
import java.util.List;
import java.util.function.ToLongFunction;

/// Which records of some files their types are guessed from.
///
/// A scan that meets a value which does not fit raises an error with a [Misfit]. The statement is
/// then bound again, and the sample also takes the records from that place on. So that restarts are
/// few, it takes all records once the files have had [#MISFITS_UNTIL_WHOLE] of them.
///
/// @param rows how many records to take from each place, or [Long#MAX_VALUE] for all
public record Sampling(long rows, List<Misfit> misfits) {
  public static final int MISFITS_UNTIL_WHOLE = 3;
  private static final int DEFAULT_ROWS = 20_480;
  private static final int MAX_SAMPLED_FILES = 16;

  @FunctionalInterface
  public interface Sample {
    void add(TextFile file, long start, long maxRows);
  }

  /// Reads the option `sample_size`.
  public static Sampling of(FileOptions options, List<SourceFile> sources) {
    int rows = options.integer("sample_size", DEFAULT_ROWS, -1, Integer.MAX_VALUE);
    List<Misfit> own =
        options.misfits().stream()
            .filter(
                misfit -> sources.stream().anyMatch(source -> source.path().equals(misfit.path())))
            .toList();
    return rows < 0 || own.size() >= MISFITS_UNTIL_WHOLE
        ? new Sampling(Long.MAX_VALUE, List.of())
        : new Sampling(rows, own);
  }

  public static long estimateRows(List<SourceFile> sources, TextFile first, double bytesPerRow) {
    return Math.round(
        (double) sources.stream().mapToLong(SourceFile::size).sum()
            * first.expansion()
            / bytesPerRow);
  }

  public static SluiceException noColumns(SourceFile source) {
    return new SluiceException(
        SqlState.BAD_COPY_FILE_FORMAT,
        "file \"" + source.path() + "\" is empty, so it has no columns");
  }

  /// Takes the sample to the start of other files than the one that it has seen, and to the
  /// misfits.
  public void visit(
      List<SourceFile> sources,
      SourceFile seen,
      Charset encoding,
      ToLongFunction<TextFile> dataStart,
      Sample sample) {
    int step = rows == Long.MAX_VALUE ? 1 : Math.ceilDiv(sources.size(), MAX_SAMPLED_FILES);
    for (int i = 0; i < sources.size(); i++) {
      SourceFile source = sources.get(i);
      List<Misfit> own =
          misfits.stream().filter(misfit -> misfit.path().equals(source.path())).toList();
      boolean takesStart = i % step == 0 && !source.equals(seen);
      if (takesStart || !own.isEmpty()) {
        try (TextFile file = new TextFile(source, encoding)) {
          if (takesStart) {
            sample.add(file, dataStart.applyAsLong(file), Math.ceilDiv(rows, 8));
          }
          own.forEach(misfit -> sample.add(file, misfit.offset(), Math.max(rows, 1)));
        }
      }
    }
  }
}
