package io.sluice.bench;

import java.io.Serializable;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// What a step gave, and how long it took up to its last row.
///
/// @param rows values that are null, `BigDecimal` (exact), `Double` (computed in floating point) or
///   text
record Answer(List<String> labels, List<List<@Nullable Object>> rows, long nanos)
    implements Serializable {
  /// The first column, a row to a line.
  String text() {
    return rows.stream()
        .map(row -> String.valueOf(row.getFirst()))
        .collect(Collectors.joining("\n"));
  }
}
