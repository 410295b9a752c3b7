package io.sluice.planner.check;

import io.sluice.plan.Column;
import io.sluice.plan.Site;
import io.sluice.plan.SortKey;
import java.util.List;

/// What is known of an operator's rows on the site that runs it.
///
/// @param key where the rows of a partitioned operator are
/// @param hasGlobalBatches whether all data nodes number its batches in one order
/// @param sortedBy the order of each node's own rows
/// @param arePartialStates whether they still await a final aggregate
record Rows(
    Layout layout,
    HashKey key,
    boolean hasGlobalBatches,
    List<SortKey> sortedBy,
    boolean arePartialStates) {
  enum Layout {
    /// The site is one node.
    TOGETHER,
    /// Every data node has every row.
    COPIED,
    /// Each row is on one data node.
    PARTITIONED
  }

  static Rows unordered(Layout layout, HashKey key) {
    return new Rows(layout, key, false, List.of(), false);
  }

  /// For an operator that makes all its rows on each node of the site.
  static Rows complete(Site site) {
    return unordered(site == Site.ALL_NODES ? Layout.COPIED : Layout.TOGETHER, HashKey.NONE);
  }

  /// Whether rows that are alike in the columns are on one node.
  boolean keepsTogether(List<Column> columns) {
    return key.holdsAtEveryPosition(
        position -> columns.stream().anyMatch(column -> key.shows(position, column, true)));
  }

  Rows withKey(HashKey other) {
    return new Rows(layout, other, hasGlobalBatches, sortedBy, arePartialStates);
  }

  Rows withOrder(boolean isGlobal, List<SortKey> keys) {
    return new Rows(layout, key, isGlobal, keys, arePartialStates);
  }

  Rows withPartialStates(boolean arePartial) {
    return new Rows(layout, key, hasGlobalBatches, sortedBy, arePartial);
  }
}
