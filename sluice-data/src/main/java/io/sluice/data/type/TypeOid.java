package io.sluice.data.type;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;

/// How PostgreSQL's catalog and protocol name a type.
///
/// @param length of a value, or -1 where it varies
public record TypeOid(TypeKind kind, String name, int oid, int arrayOid, int length) {
  /// What a modifier counts for the header of a value.
  private static final int HEADER_BYTES = 4;

  public static final List<TypeOid> ALL =
      List.of(
          new TypeOid(TypeKind.BOOLEAN, "bool", 16, 1000, 1),
          new TypeOid(TypeKind.BYTEA, "bytea", 17, 1001, -1),
          new TypeOid(TypeKind.BIGINT, "int8", 20, 1016, 8),
          new TypeOid(TypeKind.SMALLINT, "int2", 21, 1005, 2),
          new TypeOid(TypeKind.INTEGER, "int4", 23, 1007, 4),
          new TypeOid(TypeKind.TEXT, "text", 25, 1009, -1),
          new TypeOid(TypeKind.JSON, "json", 114, 199, -1),
          new TypeOid(TypeKind.REAL, "float4", 700, 1021, 4),
          new TypeOid(TypeKind.DOUBLE, "float8", 701, 1022, 8),
          new TypeOid(TypeKind.UNKNOWN, "unknown", 705, 0, -2),
          new TypeOid(TypeKind.CHAR, "bpchar", 1042, 1014, -1),
          new TypeOid(TypeKind.VARCHAR, "varchar", 1043, 1015, -1),
          new TypeOid(TypeKind.DATE, "date", 1082, 1182, 4),
          new TypeOid(TypeKind.TIME, "time", 1083, 1183, 8),
          new TypeOid(TypeKind.TIMESTAMP, "timestamp", 1114, 1115, 8),
          new TypeOid(TypeKind.TIMESTAMPTZ, "timestamptz", 1184, 1185, 8),
          new TypeOid(TypeKind.INTERVAL, "interval", 1186, 1187, 16),
          new TypeOid(TypeKind.NUMERIC, "numeric", 1700, 1231, -1),
          new TypeOid(TypeKind.UUID, "uuid", 2950, 2951, 16),
          new TypeOid(TypeKind.JSONB, "jsonb", 3802, 3807, -1),
          new TypeOid(TypeKind.LETTER, "char", 18, 1002, 1),
          new TypeOid(TypeKind.NAME, "name", 19, 1003, 64),
          new TypeOid(TypeKind.OID, "oid", 26, 1028, 4),
          new TypeOid(TypeKind.REGPROC, "regproc", 24, 1008, 4),
          new TypeOid(TypeKind.REGCLASS, "regclass", 2205, 2210, 4),
          new TypeOid(TypeKind.REGTYPE, "regtype", 2206, 2211, 4),
          new TypeOid(TypeKind.REGNAMESPACE, "regnamespace", 4089, 4090, 4),
          new TypeOid(TypeKind.REGROLE, "regrole", 4096, 4097, 4),
          new TypeOid(TypeKind.RECORD, "record", 2249, 2287, -1));

  private static final int INT2VECTOR = 22;
  private static final int OIDVECTOR = 30;

  private static final Map<TypeKind, TypeOid> BY_KIND =
      ALL.stream().collect(Collectors.toMap(TypeOid::kind, each -> each));

  /// Of the type or, for an array, of its elements.
  public static TypeOid of(SqlType type) {
    return requireNonNull(BY_KIND.get(Objects.requireNonNullElse(type.element(), type).kind()));
  }

  public static int oidOf(SqlType type) {
    if (type.isVector()) {
      return type.equals(SqlType.OIDVECTOR) ? OIDVECTOR : INT2VECTOR;
    }
    return type.element() == null ? of(type).oid : of(type).arrayOid;
  }

  public static int lengthOf(SqlType type) {
    return type.element() == null ? of(type).length : -1;
  }

  /// PostgreSQL's `typmod`, which is -1 if nothing was declared.
  public static int modifierOf(SqlType type) {
    if (type.element() != null) {
      return modifierOf(type.element());
    }
    if (type.precision() == 0) {
      return -1;
    }
    if (type.kind() == TypeKind.NUMERIC) {
      return (type.precision() << 16 | type.scale() & 0x7FF) + HEADER_BYTES;
    }
    return type.kind().isString() ? type.precision() + HEADER_BYTES : type.scale();
  }

  /// Zero names no type, and so gives `unknown`.
  public static Optional<SqlType> typeOf(int oid) {
    if (oid == INT2VECTOR || oid == OIDVECTOR) {
      return Optional.of(oid == OIDVECTOR ? SqlType.OIDVECTOR : SqlType.INT2VECTOR);
    }
    for (TypeOid each : ALL) {
      if (oid == each.oid || oid == 0 && each.kind == TypeKind.UNKNOWN) {
        return Optional.of(SqlType.of(each.kind));
      }
      if (oid == each.arrayOid) {
        return Optional.of(SqlType.arrayOf(SqlType.of(each.kind)));
      }
    }
    return Optional.empty();
  }

  /// The type that [#modifierOf] gives that modifier for.
  public static SqlType withModifier(SqlType type, int modifier) {
    int size = Math.max(modifier - HEADER_BYTES, 0);
    return switch (type.kind()) {
      case NUMERIC -> SqlType.numeric(size >> 16, size & 0x7FF);
      case VARCHAR, CHAR -> new SqlType(type.kind(), size, 0);
      case TIME, TIMESTAMP, TIMESTAMPTZ -> new SqlType(type.kind(), 1, modifier);
      default -> type;
    };
  }
}
