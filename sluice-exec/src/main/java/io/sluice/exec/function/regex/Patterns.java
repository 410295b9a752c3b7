package io.sluice.exec.function.regex;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.exec.function.kernel.Arguments;
import io.sluice.exec.function.kernel.Memo;

/// Compiles the patterns of one call, which are its second argument.
final class Patterns {
  private final int flagsIndex;
  private final Memo<Regex> withoutFlags;
  private final Memo<Memo<Regex>> byFlags;

  /// @param flagsIndex the argument that has the flags, if the call has that many
  Patterns(int flagsIndex, String defaultFlags, boolean allowsGlobal) {
    this.flagsIndex = flagsIndex;
    withoutFlags = new Memo<>(pattern -> new Regex(pattern, defaultFlags));
    byFlags =
        new Memo<>(
            letters -> {
              if (Flags.of(letters).isGlobal() && !allowsGlobal) {
                throw new SluiceException(
                    SqlState.INVALID_PARAMETER_VALUE,
                    "this function does not support the \"global\" option");
              }
              return new Memo<>(pattern -> new Regex(pattern, letters));
            });
  }

  Regex get(Arguments in, int row) {
    Memo<Regex> memo =
        flagsIndex < in.size() ? byFlags.get(in.text(flagsIndex), row) : withoutFlags;
    return memo.get(in.text(1), row);
  }
}
