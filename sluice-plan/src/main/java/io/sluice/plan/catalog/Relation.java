package io.sluice.plan.catalog;

import java.util.List;

/// Something that a scan reads.
public sealed interface Relation permits TableDefinition, FileSet {
  String name();

  List<ColumnDefinition> columns();

  /// Whether the data nodes read it, rather than the coordinator.
  default boolean isOnDataNodes() {
    return true;
  }
}
