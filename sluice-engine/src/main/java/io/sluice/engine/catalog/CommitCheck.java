package io.sluice.engine.catalog;

import io.sluice.storage.PlacedSegment;
import io.sluice.storage.TableManifest;
import java.util.List;

/// Keeps two transactions from both committing rows that are each allowed, but not together.
public interface CommitCheck {
  /// Raises 40001 if the rows clash. No other commit proceeds meanwhile. It is asked only about a
  /// table with indexes, and only if both lists have segments.
  ///
  /// @param merged the table as the commit would leave it, which is also what the lists show
  /// @param own the segments that the transaction adds
  /// @param others those that have arrived since its snapshot, which may hold older rows too
  void check(TableManifest merged, List<PlacedSegment> own, List<PlacedSegment> others);
}
