package io.sluice.files.parquet;

import io.sluice.data.error.SluiceException;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;

/// A column of plain values, at the top of a schema or inside a nested one.
///
/// @param index the position of its chunk in a row group
/// @param valueLevel the definition level of a value that is not NULL
/// @param repeats how many lists it lies in
/// @param conversion null if it cannot be read, which only matters to a query that uses it
record Leaf(
    int index,
    SchemaElement element,
    int valueLevel,
    int repeats,
    @Nullable Conversion conversion) {
  Conversion requireConversion() {
    if (conversion == null) {
      throw SluiceException.unsupported(
              "type %s of Parquet column \"%s\""
                  .formatted(Conversions.typeName(element), element.name))
          .hint("The file's other columns can be selected by name.");
    }
    return conversion;
  }
}
