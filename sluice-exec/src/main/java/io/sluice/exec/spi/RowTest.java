package io.sluice.exec.spi;

import io.sluice.data.vector.Vector;

/// One task's test of a column's values.
@FunctionalInterface
public interface RowTest {
  /// Writes the rows that pass, in ascending order, and returns their number.
  int select(Vector values, int rowCount, int[] selected);
}
