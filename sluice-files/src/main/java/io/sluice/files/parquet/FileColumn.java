package io.sluice.files.parquet;

import io.sluice.data.error.SluiceException;
import io.sluice.data.type.SqlType;
import io.sluice.files.format.ColumnNames;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;

/// A top-level column of a file that is read.
///
/// @param leaf the position of its first chunk in a row group
/// @param conversion null if the column cannot be read, which only matters to a query that uses it
record FileColumn(String name, int leaf, SchemaElement element, @Nullable Conversion conversion) {
  /// The schema is a tree in preorder, under a root that is no column.
  static List<FileColumn> of(List<SchemaElement> schema) {
    Damage.check(!schema.isEmpty() && schema.getFirst().num_children > 0, "it has no columns");
    List<SchemaElement> elements = new ArrayList<>();
    List<Integer> firstLeaves = new ArrayList<>();
    int leaves = 0;
    long descendantsDue = 0;
    for (SchemaElement element : schema.subList(1, schema.size())) {
      if (descendantsDue == 0) {
        elements.add(element);
        firstLeaves.add(leaves);
      } else {
        descendantsDue--;
      }
      Damage.check(element.num_children > 0 || element.isSetType(), "a column has no type");
      descendantsDue += Math.max(element.num_children, 0);
      leaves += element.num_children > 0 ? 0 : 1;
    }
    Damage.check(
        descendantsDue == 0 && elements.size() == schema.getFirst().num_children,
        "the schema is not a tree");
    List<String> names =
        ColumnNames.distinct(elements.stream().map(each -> Damage.present(each.name)).toList());
    List<FileColumn> columns = new ArrayList<>();
    for (int i = 0; i < elements.size(); i++) {
      SchemaElement element = elements.get(i);
      Conversion conversion = isNested(element) ? null : Conversions.of(element);
      columns.add(new FileColumn(names.get(i), firstLeaves.get(i), element, conversion));
    }
    return columns;
  }

  SqlType type() {
    return conversion == null ? SqlType.TEXT : conversion.type();
  }

  boolean isOptional() {
    return element.repetition_type == FieldRepetitionType.OPTIONAL;
  }

  boolean isNested() {
    return isNested(element);
  }

  Conversion requireConversion() {
    if (conversion != null) {
      return conversion;
    }
    throw SluiceException.unsupported(
            isNested()
                ? "nested Parquet column \"" + name + "\""
                : "type %s of Parquet column \"%s\"".formatted(Conversions.typeName(element), name))
        .hint("The file's other columns can be selected by name.");
  }

  private static boolean isNested(SchemaElement element) {
    return element.num_children > 0 || element.repetition_type == FieldRepetitionType.REPEATED;
  }
}
