package io.sluice.exec.join;

import io.sluice.exec.spi.ColumnFilter;
import io.sluice.exec.spi.MorselSource;
import io.sluice.exec.spi.TaskContext;
import java.util.List;

/// A join's right rows, once all have come.
sealed interface Build permits JoinTable, SpilledBuild {
  MorselSource rows();

  /// The rows that come after every probe has ended, for a kind that has such.
  MorselSource trailingRows();

  List<ColumnFilter> keyFilters(int keyIndex, int ordinal);

  KeySummary keySummary(int keyIndex);

  void addKeys(int keyIndex, KeySet set, TaskContext task);
}
