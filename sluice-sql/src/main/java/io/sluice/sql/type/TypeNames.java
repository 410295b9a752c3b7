package io.sluice.sql.type;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.type.Numerics;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.sql.syntax.TypeName;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/// Resolves the names and modifiers of types.
public final class TypeNames {
  static final int MICROSECOND_DIGITS = 6;

  private static final int MAX_STRING_LENGTH = 10_485_760;
  private static final int MAX_REAL_BITS = 24;
  private static final int MAX_DOUBLE_BITS = 53;

  private static final Map<String, TypeKind> KINDS = new TreeMap<>();
  private static final Map<TypeKind, String> SHORT_NAMES = new EnumMap<>(TypeKind.class);

  static {
    declare(TypeKind.BOOLEAN, "bool");
    declare(TypeKind.SMALLINT, "int2");
    declare(TypeKind.INTEGER, "int4", "int");
    declare(TypeKind.BIGINT, "int8");
    declare(TypeKind.NUMERIC, "numeric", "decimal", "dec");
    declare(TypeKind.REAL, "float4");
    declare(TypeKind.DOUBLE, "float8", "float");
    declare(TypeKind.TEXT, "text");
    declare(
        TypeKind.VARCHAR,
        "varchar",
        "char varying",
        "nchar varying",
        "national char varying",
        "national character varying");
    declare(TypeKind.CHAR, "bpchar", "char", "nchar", "national char", "national character");
    declare(TypeKind.BYTEA, "bytea");
    declare(TypeKind.UUID, "uuid");
    declare(TypeKind.JSON, "json");
    declare(TypeKind.JSONB, "jsonb");
    declare(TypeKind.TIME, "time");
    declare(TypeKind.DATE, "date");
    declare(TypeKind.TIMESTAMP, "timestamp");
    declare(TypeKind.TIMESTAMPTZ, "timestamptz");
    declare(TypeKind.INTERVAL, "interval");
    declare(TypeKind.LETTER, TypeKind.LETTER.sqlName());
    for (TypeKind kind : TypeKind.values()) {
      if (kind.holdsOid() || kind == TypeKind.NAME) {
        declare(kind, kind.sqlName());
      }
    }
  }

  private TypeNames() {}

  private static void declare(TypeKind kind, String shortName, String... synonyms) {
    SHORT_NAMES.put(kind, shortName);
    KINDS.put(shortName, kind);
    KINDS.put(kind.sqlName(), kind);
    Arrays.stream(synonyms).forEach(name -> KINDS.put(name, kind));
  }

  /// The name in PostgreSQL's catalog, which also names the output of a cast.
  public static String shortName(TypeName type) {
    SqlType resolved = IntervalQualifier.restricts(type) ? SqlType.INTERVAL : resolve(type);
    if (type.name().startsWith("_") || resolved.isVector()) {
      return type.name();
    }
    return shortName((resolved.element() == null ? resolved : resolved.element()).kind());
  }

  /// By its name in `pg_type`.
  public static SqlType ofCatalog(String name) {
    if (name.startsWith("_")) {
      return SqlType.arrayOf(ofCatalog(name.substring(1)));
    }
    return name.equals("char") ? SqlType.of(TypeKind.LETTER) : resolve(name, List.of());
  }

  /// The type without its modifiers, or its element's.
  public static SqlType bare(SqlType type) {
    if (type.element() != null && !type.isVector()) {
      return SqlType.arrayOf(bare(type.element()));
    }
    return type.precision() == 0 ? type : SqlType.of(type.kind());
  }

  public static SqlType arrayOf(SqlType element) {
    if (element.kind() == TypeKind.ARRAY) {
      throw SluiceException.unsupported("an array of more than one dimension");
    }
    return SqlType.arrayOf(element);
  }

  public static String shortName(TypeKind kind) {
    return kind == TypeKind.LETTER ? "char" : SHORT_NAMES.getOrDefault(kind, kind.sqlName());
  }

  /// The type that a function of this name casts to, as in `date('2024-01-31')`.
  public static Optional<SqlType> ofFunction(String name) {
    return Optional.ofNullable(KINDS.get(name))
        .filter(kind -> shortName(kind).equals(name))
        .map(SqlType::of);
  }

  public static SqlType resolve(TypeName type) {
    try {
      if (IntervalQualifier.restricts(type)) {
        throw SluiceException.unsupported(
            "a column or array of intervals with fields or precision");
      }
      // The catalog names the array of a type by an underscore before it.
      boolean isNamedArray =
          type.name().startsWith("_") && ofFunction(type.name().substring(1)).isPresent();
      SqlType element = resolve(type.name().substring(isNamedArray ? 1 : 0), type.modifiers());
      return type.isArray() || isNamedArray ? arrayOf(element) : element;
    } catch (SluiceException error) {
      throw error.at(type.offset());
    }
  }

  private static SqlType resolve(String name, List<Integer> modifiers) {
    if (modifiers.isEmpty() && (name.equals("int2vector") || name.equals("oidvector"))) {
      return name.equals("oidvector") ? SqlType.OIDVECTOR : SqlType.INT2VECTOR;
    }
    TypeKind kind = KINDS.get(name);
    if (kind == null) {
      throw PostgresNames.isType(name)
          ? SluiceException.unsupported("type " + name)
          : Spelling.suggest(
              new SluiceException(
                  SqlState.UNDEFINED_OBJECT, "type \"" + name + "\" does not exist"),
              name,
              KINDS.keySet());
    }
    if (modifiers.isEmpty()) {
      return new SqlType(kind, kind == TypeKind.CHAR && !name.equals("bpchar") ? 1 : 0, 0);
    }
    if (modifiers.size() > (kind == TypeKind.NUMERIC ? 2 : 1)) {
      throw new SluiceException(SqlState.INVALID_PARAMETER_VALUE, "invalid type modifier");
    }
    int first = modifiers.getFirst();
    if (name.equals("float")) {
      checkRange("precision for type float", first, MAX_DOUBLE_BITS);
      return first <= MAX_REAL_BITS ? SqlType.REAL : SqlType.DOUBLE;
    }
    return switch (kind) {
      case NUMERIC -> numeric(first, modifiers.size() == 2 ? modifiers.get(1) : 0);
      case VARCHAR, CHAR -> {
        checkRange("length for type " + name, first, MAX_STRING_LENGTH);
        yield new SqlType(kind, first, 0);
      }
      case TIME, TIMESTAMP, TIMESTAMPTZ, INTERVAL -> {
        if (first < 0) {
          throw new SluiceException(SqlState.SYNTAX_ERROR, "precision must not be negative");
        }
        yield first < MICROSECOND_DIGITS ? new SqlType(kind, 1, first) : SqlType.of(kind);
      }
      default ->
          throw new SluiceException(
              SqlState.SYNTAX_ERROR, "type modifier is not allowed for type \"" + name + "\"");
    };
  }

  private static SqlType numeric(int precision, int scale) {
    if (precision > Numerics.MAX_PRECISION) {
      throw SluiceException.unsupported("numeric with a precision above " + Numerics.MAX_PRECISION);
    }
    checkRange("precision for type numeric", precision, Numerics.MAX_PRECISION);
    if (scale < 0 || scale > precision) {
      throw SluiceException.unsupported("numeric with a scale below 0 or above its precision");
    }
    return SqlType.numeric(precision, scale);
  }

  private static void checkRange(String what, int value, int max) {
    if (value < 1 || value > max) {
      throw new SluiceException(
          SqlState.INVALID_PARAMETER_VALUE, what + " must be between 1 and " + max);
    }
  }
}
