package io.sluice.files.parquet;

import io.sluice.data.type.SqlType;
import org.jspecify.annotations.Nullable;

/// A top-level column of a file that is read. A list of plain values is an array, and anything else
/// that is nested is JSON.
record FileColumn(String name, Shape shape) {
  /// Null if the column is nested.
  @Nullable Leaf plain() {
    return shape.bare() instanceof Shape.Value(Leaf leaf) ? leaf : null;
  }

  /// Null unless the column is an array.
  Shape.@Nullable Many list() {
    return shape.bare() instanceof Shape.Many many
            && many.key() == null
            && many.item().bare() instanceof Shape.Value
        ? many
        : null;
  }

  SqlType type() {
    if (plain() == null && list() == null) {
      return SqlType.JSON;
    }
    Conversion conversion = shape.leaves().getFirst().conversion();
    SqlType type = conversion == null ? SqlType.TEXT : conversion.type();
    return list() == null ? type : SqlType.arrayOf(type);
  }

  /// Whether its writer had only NULLs, and so no type.
  boolean isUntyped() {
    Leaf leaf = plain();
    return leaf != null
        && leaf.element().logicalType != null
        && leaf.element().logicalType.isSetUNKNOWN()
        && leaf.element().converted_type == null;
  }
}
