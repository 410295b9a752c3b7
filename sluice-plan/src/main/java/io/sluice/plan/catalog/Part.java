package io.sluice.plan.catalog;

import java.util.ArrayList;
import java.util.List;

/// Something that has an oid: a schema, relation or function itself, or a part of a table.
///
/// @param name for a default, that of its column
public record Part(Kind kind, String name) {
  public enum Kind {
    WHOLE,
    INDEX,
    CONSTRAINT,
    DEFAULT
  }

  public static final Part WHOLE = new Part(Kind.WHOLE, "");

  /// The lowest oid of anything that a user makes, as in PostgreSQL.
  public static final long FIRST_OID = 16_384;

  /// Oids from here on are made from names, for what no commit has given one.
  public static final long FIRST_DERIVED_OID = 0x7000_0000L;

  public static List<Part> of(Definition definition) {
    List<Part> parts = new ArrayList<>(List.of(WHOLE));
    if (definition instanceof TableDefinition table) {
      table.indexes().forEach(index -> parts.add(new Part(Kind.INDEX, index.name())));
      table.constraintNames().forEach(name -> parts.add(new Part(Kind.CONSTRAINT, name)));
      table.columns().stream()
          .filter(column -> column.defaultValue() != null)
          .forEach(column -> parts.add(new Part(Kind.DEFAULT, column.name())));
    }
    return parts;
  }

  /// The name under which a schema's oid is kept.
  public static RelationName ofSchema(String schema) {
    return new RelationName(schema, "");
  }
}
