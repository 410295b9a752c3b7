package io.sluice.files.parquet;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.files.format.ColumnNames;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;

/// Reads a file's schema, which is a tree in preorder under a root that is no column.
final class SchemaReader {
  private static final int MAX_DEPTH = 200;

  private record Node(SchemaElement element, List<Node> children) {
    boolean isRepeated() {
      return element.repetition_type == FieldRepetitionType.REPEATED;
    }

    boolean isList() {
      return element.converted_type == ConvertedType.LIST
          || element.logicalType != null && element.logicalType.isSetLIST();
    }

    boolean isMap() {
      return element.converted_type == ConvertedType.MAP
          || element.converted_type == ConvertedType.MAP_KEY_VALUE
          || element.logicalType != null && element.logicalType.isSetMAP();
    }

    String name() {
      return Damage.present(element.name);
    }
  }

  private final Iterator<SchemaElement> elements;
  private int leafCount;

  private SchemaReader(List<SchemaElement> schema) {
    elements = schema.iterator();
  }

  static List<FileColumn> columns(List<SchemaElement> schema) {
    Damage.check(!schema.isEmpty() && schema.getFirst().num_children > 0, "it has no columns");
    SchemaReader reader = new SchemaReader(schema);
    List<Node> tops = reader.node(0).children;
    Damage.check(!reader.elements.hasNext(), "the schema is not a tree");
    List<FileColumn> columns = new ArrayList<>();
    for (String name : ColumnNames.distinct(tops.stream().map(Node::name).toList())) {
      columns.add(new FileColumn(name, reader.field(tops.get(columns.size()), 0, 0)));
    }
    return columns;
  }

  private Node node(int depth) {
    Damage.check(elements.hasNext(), "the schema is not a tree");
    if (depth > MAX_DEPTH) {
      throw new SluiceException(
          SqlState.PROGRAM_LIMIT_EXCEEDED,
          "a Parquet schema is nested more than " + MAX_DEPTH + " levels deep");
    }
    SchemaElement element = elements.next();
    Damage.check(element.num_children > 0 || element.isSetType(), "a column has no type");
    List<Node> children = new ArrayList<>();
    while (children.size() < element.num_children) {
      children.add(node(depth + 1));
    }
    return new Node(element, children);
  }

  /// The levels are those of its parent.
  private Shape field(Node node, int level, int repeats) {
    if (node.isRepeated()) {
      return new Shape.Many(level + 1, repeats + 1, null, content(node, level + 1, repeats + 1));
    }
    return node.element.repetition_type == FieldRepetitionType.OPTIONAL
        ? new Shape.Maybe(level + 1, content(node, level + 1, repeats))
        : content(node, level, repeats);
  }

  /// The levels are its own.
  private Shape content(Node node, int level, int repeats) {
    if (node.children.isEmpty()) {
      return new Shape.Value(
          new Leaf(leafCount++, node.element, level, repeats, Conversions.of(node.element)));
    }
    Node inner = node.children.getFirst();
    if (node.children.size() == 1 && inner.isRepeated() && (node.isList() || node.isMap())) {
      List<Node> parts = inner.children;
      if (node.isMap() && parts.size() == 2) {
        return new Shape.Many(
            level + 1,
            repeats + 1,
            field(parts.getFirst(), level + 1, repeats + 1),
            field(parts.getLast(), level + 1, repeats + 1));
      }
      // Under these names, older writers meant a record of one field.
      boolean isWrapper =
          parts.size() == 1
              && !parts.getFirst().isRepeated()
              && !inner.name().equals("array")
              && !inner.name().equals(node.name() + "_tuple");
      return isWrapper
          ? new Shape.Many(
              level + 1, repeats + 1, null, field(parts.getFirst(), level + 1, repeats + 1))
          : field(inner, level, repeats);
    }
    return new Shape.Struct(
        node.children.stream().map(Node::name).toList(),
        node.children.stream().map(child -> field(child, level, repeats)).toList());
  }
}
