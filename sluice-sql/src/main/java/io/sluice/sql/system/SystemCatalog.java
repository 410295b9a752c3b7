package io.sluice.sql.system;

import io.sluice.data.array.ArrayCodec;
import io.sluice.data.memory.Allocator;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.VectorBuilder;
import io.sluice.plan.Quoting;
import io.sluice.plan.catalog.Catalog;
import io.sluice.plan.catalog.RelationName;
import io.sluice.plan.catalog.Schemas;
import io.sluice.plan.function.FunctionCatalog;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// The catalog as one statement's system relations and functions see it. Thread-safe.
public final class SystemCatalog {
  private final Catalog catalog;
  private final FunctionCatalog builtIns;
  private final Map<SystemRelation, List<? extends SystemRow>> rows =
      Collections.synchronizedMap(new IdentityHashMap<>());
  private volatile @Nullable Inventory inventory;
  private volatile @Nullable List<String> path;
  private volatile @Nullable Routines routines;

  public SystemCatalog(Catalog catalog, FunctionCatalog builtIns) {
    this.catalog = catalog;
    this.builtIns = builtIns;
  }

  /// The same at each use in the statement.
  public List<? extends SystemRow> rows(SystemRelation relation) {
    return rows.computeIfAbsent(relation, _ -> relation.rows().apply(this));
  }

  /// Boxes a value as its type wants it. Any number will do for a number, a list for an array, and
  /// an oid for a type that names it.
  public @Nullable Object box(SqlType type, @Nullable Object value) {
    return switch (value) {
      case Number oid when type.kind().isObjectName() ->
          new ObjectNames(this).of(type.kind(), oid.longValue()).boxed();
      case Number number when type.kind().isFloat() -> (double) number.floatValue();
      case Integer number -> number.longValue();
      case List<?> elements -> array(type, elements);
      case null, default -> value;
    };
  }

  Catalog catalog() {
    return catalog;
  }

  Inventory inventory() {
    Inventory known = inventory;
    if (known == null) {
      known = catalog.remembered(Inventory.class, () -> new Inventory(catalog));
      inventory = known;
    }
    return known;
  }

  Routines routines() {
    Routines known = routines;
    if (known == null) {
      known = new Routines(this, builtIns);
      routines = known;
    }
    return known;
  }

  List<String> path() {
    List<String> known = path;
    if (known == null) {
      known = catalog.lookupPath();
      path = known;
    }
    return known;
  }

  /// Whether its name alone means it.
  boolean isVisible(ClassRow relation) {
    for (String schema : path()) {
      if (schema.equals(relation.schema())) {
        return true;
      }
      if (inventory().relation(new RelationName(schema, relation.name())).isPresent()) {
        return false;
      }
    }
    return false;
  }

  /// With its schema only if it needs that.
  String shortestName(ClassRow relation) {
    return isVisible(relation)
        ? Quoting.name(relation.name())
        : qualified(relation.schema(), relation.name());
  }

  String qualified(String schema, String name) {
    return (schema.equals(catalog.temporarySchema()) ? Schemas.OWN_TEMPORARY : Quoting.name(schema))
        + "."
        + Quoting.name(name);
  }

  private ByteBuffer array(SqlType type, List<?> elements) {
    VectorBuilder builder =
        VectorBuilder.of(type.elementType(), Allocator.HEAP, elements.size() + 1);
    elements.forEach(element -> builder.appendValue(box(type.elementType(), element)));
    ByteBuilder out = new ByteBuilder(Allocator.HEAP, Long.BYTES);
    ArrayCodec.of(type).write(builder.build(), 0, elements.size(), out);
    return ByteBuffer.wrap(out.cut(0)).asReadOnlyBuffer();
  }
}
