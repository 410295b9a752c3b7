package io.sluice.sql.system;

import io.sluice.plan.catalog.Catalog;
import io.sluice.plan.catalog.ColumnDefinition;
import io.sluice.plan.catalog.Definition;
import io.sluice.plan.catalog.FunctionDefinition;
import io.sluice.plan.catalog.Index;
import io.sluice.plan.catalog.Part;
import io.sluice.plan.catalog.RelationName;
import io.sluice.plan.catalog.Schemas;
import io.sluice.plan.catalog.TableDefinition;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/// Everything in a snapshot that has an oid. It knows no session, so statements share it until a
/// definition changes. Thread-safe.
final class Inventory {
  static final long SYSTEM_SCHEMA = 11;
  static final long INFORMATION_SCHEMA = 13_000;
  private static final Map<String, Long> INITIAL_SCHEMAS =
      Map.of(
          Schemas.SYSTEM,
          SYSTEM_SCHEMA,
          Schemas.PUBLIC,
          2200L,
          Schemas.INFORMATION,
          INFORMATION_SCHEMA);

  final List<ClassRow> relations = new ArrayList<>();
  final List<ConstraintRow> constraints = new ArrayList<>();
  final List<SystemRow> defaults = new ArrayList<>();
  final List<ProcRow> functions = new ArrayList<>();
  final SortedMap<String, Long> schemas = new TreeMap<>();

  private final Map<Long, Object> byOid = new HashMap<>();
  private final Map<RelationName, ClassRow> byName = new HashMap<>();
  private volatile @Nullable List<AttributeRow> attributes;

  Inventory(Catalog catalog) {
    catalog.schemas().forEach(schema -> schemaOid(catalog, schema));
    SystemRelation.all()
        .forEach(
            each ->
                add(
                    new ClassRow(
                        each.oid(),
                        schemaOid(catalog, each.definition().schema()),
                        each.definition(),
                        null,
                        0)));
    catalog.relations().forEach(definition -> add(catalog, definition));
  }

  /// For what no commit has given an oid: a temporary schema, a Java function, or an object of a
  /// directory that was written without oids.
  static long derivedOid(RelationName name, Part part) {
    CRC32C hash = new CRC32C();
    hash.update((name + " " + part).getBytes(StandardCharsets.UTF_8));
    return Part.FIRST_DERIVED_OID + hash.getValue() % (Integer.MAX_VALUE - Part.FIRST_DERIVED_OID);
  }

  /// A schema is found as its name.
  <T> Optional<T> find(Class<T> kind, long oid) {
    return Optional.ofNullable(byOid.get(oid)).filter(kind::isInstance).map(kind::cast);
  }

  Optional<ClassRow> relation(RelationName name) {
    return Optional.ofNullable(byName.get(name));
  }

  Stream<ClassRow> relations(Class<? extends Definition> kind) {
    return relations.stream()
        .filter(each -> each.index() == null && kind.isInstance(each.definition()));
  }

  List<AttributeRow> attributes() {
    List<AttributeRow> all = attributes;
    if (all == null) {
      all = new ArrayList<>();
      for (ClassRow relation : relations) {
        int number = 0;
        for (ColumnDefinition column : relation.columns()) {
          all.add(new AttributeRow(relation, column, ++number));
        }
      }
      attributes = all;
    }
    return all;
  }

  private void add(Catalog catalog, Definition definition) {
    RelationName name = definition.fullName();
    Map<Part, Long> given = catalog.oids(name);
    ToLongFunction<Part> oids =
        part -> Objects.requireNonNullElseGet(given.get(part), () -> derivedOid(name, part));
    long oid = oids.applyAsLong(Part.WHOLE);
    long schema = schemaOid(catalog, definition.schema());
    if (definition instanceof FunctionDefinition function) {
      functions.add(ProcRow.ofUser(oid, schema, function));
      byOid.put(oid, functions.getLast());
      return;
    }
    ClassRow relation = new ClassRow(oid, schema, definition, null, 0);
    add(relation);
    if (definition instanceof TableDefinition table) {
      addParts(relation, table, oids);
    }
  }

  private void addParts(ClassRow relation, TableDefinition table, ToLongFunction<Part> oids) {
    for (Index index : table.indexes()) {
      add(
          new ClassRow(
              oids.applyAsLong(new Part(Part.Kind.INDEX, index.name())),
              relation.namespace(),
              table,
              index,
              relation.oid()));
    }
    for (TableConstraint constraint : TableConstraint.of(table)) {
      long oid = oids.applyAsLong(new Part(Part.Kind.CONSTRAINT, constraint.name()));
      long index =
          constraint.index() == null
              ? 0
              : oids.applyAsLong(new Part(Part.Kind.INDEX, constraint.name()));
      constraints.add(new ConstraintRow(oid, relation, index, constraint));
      byOid.put(oid, constraints.getLast());
    }
    for (int ordinal = 0; ordinal < table.columns().size(); ordinal++) {
      ColumnDefinition column = table.columns().get(ordinal);
      if (AttributeRow.hasDefault(column)) {
        defaults.add(
            new DefaultRow(
                oids.applyAsLong(new Part(Part.Kind.DEFAULT, column.name())),
                new AttributeRow(relation, column, ordinal + 1)));
      }
    }
  }

  private void add(ClassRow relation) {
    relations.add(relation);
    byOid.put(relation.oid(), relation);
    byName.put(new RelationName(relation.schema(), relation.name()), relation);
  }

  private long schemaOid(Catalog catalog, String schema) {
    return schemas.computeIfAbsent(
        schema,
        _ -> {
          RelationName name = Part.ofSchema(schema);
          long oid =
              catalog
                  .oids(name)
                  .getOrDefault(
                      Part.WHOLE,
                      INITIAL_SCHEMAS.getOrDefault(schema, derivedOid(name, Part.WHOLE)));
          byOid.put(oid, schema);
          return oid;
        });
  }

  /// A row of `pg_attrdef`.
  private record DefaultRow(long oid, AttributeRow attribute) implements SystemRow {
    @Override
    public @Nullable Object get(String column, SystemCatalog system) {
      return switch (column) {
        case "oid" -> oid;
        case "adrelid" -> attribute.relation().oid();
        case "adnum" -> attribute.number();
        default -> DefinitionTexts.ofDefault(system, attribute.definition());
      };
    }
  }
}
