package io.sluice.files.parquet;

import io.sluice.data.error.SluiceException;
import io.sluice.data.type.SqlType;
import io.sluice.files.format.ColumnNames;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;

/// A top-level column of a file that is read.
///
/// @param leaf the position of its first chunk in a row group
/// @param element that of its values: for a list, the leaf
/// @param emptyLevel the definition level of an empty list, above that of a NULL one; or [#NO_LIST]
/// @param conversion null if the column cannot be read, which only matters to a query that uses it
record FileColumn(
    String name, int leaf, SchemaElement element, int emptyLevel, @Nullable Conversion conversion) {
  private static final int NO_LIST = -1;

  /// The schema is a tree in preorder, under a root that is no column.
  static List<FileColumn> of(List<SchemaElement> schema) {
    Damage.check(!schema.isEmpty() && schema.getFirst().num_children > 0, "it has no columns");
    List<SchemaElement> elements = new ArrayList<>();
    List<Integer> positions = new ArrayList<>();
    List<Integer> firstLeaves = new ArrayList<>();
    int leaves = 0;
    long descendantsDue = 0;
    for (int position = 1; position < schema.size(); position++) {
      SchemaElement element = schema.get(position);
      if (descendantsDue == 0) {
        elements.add(element);
        positions.add(position);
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
      columns.add(of(names.get(i), firstLeaves.get(i), schema, positions.get(i)));
    }
    return columns;
  }

  /// Knows the three shapes that the format allows a list of plain values.
  private static FileColumn of(String name, int leaf, List<SchemaElement> schema, int position) {
    SchemaElement top = schema.get(position);
    if (top.num_children <= 0) {
      return new FileColumn(name, leaf, top, isRepeated(top) ? 0 : NO_LIST, Conversions.of(top));
    }
    boolean isList =
        top.converted_type == ConvertedType.LIST
            || top.logicalType != null && top.logicalType.isSetLIST();
    SchemaElement repeated = schema.get(position + 1);
    if (isList && top.num_children == 1 && !isRepeated(top) && isRepeated(repeated)) {
      // Under these names, older writers meant a record of one field.
      boolean isWrapper =
          repeated.num_children == 1
              && !"array".equals(repeated.name)
              && !(top.name + "_tuple").equals(repeated.name)
              && !isRepeated(schema.get(position + 2));
      SchemaElement value = isWrapper ? schema.get(position + 2) : repeated;
      if (value.num_children <= 0) {
        return new FileColumn(name, leaf, value, optionalLevels(top), Conversions.of(value));
      }
    }
    return new FileColumn(name, leaf, top, NO_LIST, null);
  }

  SqlType type() {
    if (conversion == null) {
      return SqlType.TEXT;
    }
    return isList() ? SqlType.arrayOf(conversion.type()) : conversion.type();
  }

  boolean isList() {
    return emptyLevel != NO_LIST;
  }

  /// The definition level of a value that is not NULL.
  int valueLevel() {
    return emptyLevel + 1 + optionalLevels(element);
  }

  boolean isNested() {
    return isList() || element.num_children > 0;
  }

  Conversion requireConversion() {
    if (conversion != null) {
      return conversion;
    }
    throw SluiceException.unsupported(
            element.num_children > 0
                ? "nested Parquet column \"" + name + "\""
                : "type %s of Parquet column \"%s\"".formatted(Conversions.typeName(element), name))
        .hint("The file's other columns can be selected by name.");
  }

  private static boolean isRepeated(SchemaElement element) {
    return element.repetition_type == FieldRepetitionType.REPEATED;
  }

  private static int optionalLevels(SchemaElement element) {
    return element.repetition_type == FieldRepetitionType.OPTIONAL ? 1 : 0;
  }
}
