package io.sluice.plan.catalog;

import java.util.List;

/// Something that a scan reads.
public sealed interface Relation permits TableDefinition, FileSet {
  String name();

  List<ColumnDefinition> columns();
}
