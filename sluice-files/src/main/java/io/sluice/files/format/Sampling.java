package io.sluice.files.format;

import io.sluice.data.error.Misfit;
import java.util.List;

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

  public boolean isWhole() {
    return rows == Long.MAX_VALUE;
  }

  /// The places to sample in a file, besides its start. Each needs at least one record.
  public List<Long> offsetsIn(SourceFile source) {
    return misfits.stream()
        .filter(misfit -> misfit.path().equals(source.path()))
        .map(Misfit::offset)
        .toList();
  }
}
