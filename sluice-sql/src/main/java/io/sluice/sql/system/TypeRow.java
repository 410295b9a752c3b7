package io.sluice.sql.system;

import static java.util.Objects.requireNonNull;

import io.sluice.data.type.ObjectName;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.data.type.TypeOid;
import io.sluice.plan.Quoting;
import io.sluice.sql.type.Category;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/// A row of `pg_type`.
///
/// @param type null for one that only a function's parameter or result can have
record TypeRow(long oid, String name, @Nullable SqlType type) implements SystemRow {
  static final long DEFAULT_COLLATION = 100;
  static final long C_COLLATION = 950;

  private static final long ANY = 2276;
  private static final long ANY_ELEMENT = 5077;
  private static final long ANY_ARRAY = 5078;
  private static final long ARRAY_IN = 750;

  /// Added to a type's oid, it gives that of its input function.
  private static final long FIRST_INPUT = 1000;

  static final SortedMap<Long, TypeRow> ALL = new TreeMap<>();

  static {
    for (TypeOid each : TypeOid.ALL) {
      add(each.oid(), each.name(), SqlType.of(each.kind()));
      if (each.arrayOid() != 0) {
        add(each.arrayOid(), "_" + each.name(), SqlType.arrayOf(SqlType.of(each.kind())));
      }
    }
    List.of(SqlType.INT2VECTOR, SqlType.OIDVECTOR)
        .forEach(vector -> add(TypeOid.oidOf(vector), vector.toString(), vector));
    add(ANY, "any", null);
    add(ANY_ELEMENT, "anycompatible", null);
    add(ANY_ARRAY, "anycompatiblearray", null);
  }

  /// Also for the types in a built-in's signature.
  static TypeRow of(SqlType type) {
    long oid =
        switch (type.kind()) {
          case UNKNOWN -> ANY;
          case ELEMENT -> ANY_ELEMENT;
          default ->
              type.kind() == TypeKind.ARRAY && type.element() == null
                  ? ANY_ARRAY
                  : TypeOid.oidOf(type);
        };
    return requireNonNull(ALL.get(oid));
  }

  static long collationOf(SqlType type) {
    TypeKind kind = Objects.requireNonNullElse(type.element(), type).kind();
    return kind == TypeKind.NAME
        ? C_COLLATION
        : kind.isString() && kind != TypeKind.LETTER ? DEFAULT_COLLATION : 0;
  }

  /// What `typinput` names. Drivers tell arrays by it, and no statement can call it.
  ObjectName input() {
    return isArray()
        ? new ObjectName(ARRAY_IN, "array_in")
        : new ObjectName(FIRST_INPUT + oid, name + "_in");
  }

  /// As `format_type` writes it.
  ///
  /// @param modifier -1 if there is known to be none, and null if that is not known
  String format(@Nullable Long modifier) {
    if (type == null) {
      return Quoting.name(name);
    }
    if (isArray()) {
      return of(type.elementType()).format(modifier) + "[]";
    }
    // `character` alone would mean a length of 1.
    if (modifier == null || modifier < 0) {
      return modifier != null && type.kind() == TypeKind.CHAR ? name : type.toString();
    }
    return TypeOid.withModifier(type, modifier.intValue()).toString();
  }

  @Override
  public @Nullable Object get(String column, SystemCatalog system) {
    int length = type == null ? -1 : TypeOid.lengthOf(type);
    boolean isPseudo =
        type == null
            || type.kind() == TypeKind.UNKNOWN
            || TypeOid.of(type).kind() == TypeKind.RECORD;
    return switch (column) {
      case "oid" -> oid;
      case "typname" -> name;
      case "typlen" -> length;
      case "typbyval" -> length > 0 && length <= Long.BYTES;
      case "typtype" -> isPseudo ? "p" : "b";
      case "typcategory" -> type == null ? "P" : category(type.kind());
      case "typispreferred" ->
          type != null
              && (type.equals(SqlType.OID)
                  || (type.element() == null && Category.isPreferred(type.kind())));
      case "typelem" -> type == null || type.element() == null ? 0 : TypeOid.of(type).oid();
      case "typarray" -> type == null || type.element() != null ? 0 : TypeOid.of(type).arrayOid();
      case "typinput" -> input().boxed();
      case "typalign" -> type == null ? "i" : alignment(type);
      case "typstorage" ->
          length != -1 || (type != null && type.isVector())
              ? "p"
              : SqlType.NUMERIC.equals(type) ? "m" : "x";
      case "typcollation" -> type == null ? 0 : collationOf(type);
      default -> null;
    };
  }

  private boolean isArray() {
    return name.startsWith("_");
  }

  private static String category(TypeKind kind) {
    return kind == TypeKind.LETTER
        ? "Z"
        : kind == TypeKind.RECORD
            ? "P"
            : switch (Category.of(kind)) {
              case BOOLEAN -> "B";
              case NUMBER -> "N";
              case STRING -> "S";
              case OTHER -> "U";
              case ARRAY -> "A";
              case DATETIME -> "D";
              case TIMESPAN -> "T";
              case UNKNOWN -> "X";
            };
  }

  private static String alignment(SqlType type) {
    TypeOid own = TypeOid.of(type);
    if (own.length() == Long.BYTES
        || own.kind() == TypeKind.INTERVAL
        || own.kind() == TypeKind.RECORD) {
      return "d";
    }
    return switch (TypeOid.lengthOf(type)) {
      case Short.BYTES -> "s";
      case -1, Integer.BYTES -> "i";
      default -> "c";
    };
  }

  private static void add(long oid, String name, @Nullable SqlType type) {
    ALL.put(oid, new TypeRow(oid, name, type));
  }
}
