package io.sluice.plan.catalog;

import org.jspecify.annotations.Nullable;

/// A row of a file that `ON_ERROR` has left out.
///
/// @param column null if the row has the wrong number of fields
/// @param text the start of the row, as the file has it
public record RejectedRow(
    String file, long line, @Nullable String column, String sqlState, String message, String text) {
  public RejectedRow in(String otherFile) {
    return new RejectedRow(otherFile, line, column, sqlState, message, text);
  }
}
