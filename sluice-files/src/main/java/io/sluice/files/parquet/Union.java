package io.sluice.files.parquet;

import io.sluice.data.memory.Allocator;
import io.sluice.data.text.TextForm;
import io.sluice.data.type.Numerics;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.VectorBuilder;
import io.sluice.files.guess.ColumnGuess;
import io.sluice.plan.catalog.ColumnDefinition;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/// Makes one table of files whose columns differ. Columns match by name, and get a type that holds
/// the values of all.
final class Union {
  private Union() {}

  static List<ColumnDefinition> columns(List<List<FileColumn>> files) {
    Map<String, SqlType> types = new LinkedHashMap<>();
    Set<String> typed = new HashSet<>();
    for (List<FileColumn> file : files) {
      Map<String, String> tableNames = new HashMap<>();
      match(List.copyOf(types.keySet()), file)
          .forEach((name, column) -> tableNames.put(column.name(), name));
      for (FileColumn column : file) {
        String name = tableNames.getOrDefault(column.name(), column.name());
        if (column.isUntyped()) {
          types.putIfAbsent(name, column.type());
        } else {
          types.merge(name, column.type(), typed.add(name) ? (_, first) -> first : Union::widen);
        }
      }
    }
    return types.entrySet().stream()
        .map(each -> new ColumnDefinition(each.getKey(), each.getValue(), false))
        .toList();
  }

  /// A file's columns by the names in the table. Letter case counts only where it must.
  static Map<String, FileColumn> match(List<String> names, List<FileColumn> file) {
    Map<String, FileColumn> matched = new HashMap<>();
    Map<String, FileColumn> others = new HashMap<>();
    Set<String> exact = Set.copyOf(names);
    for (FileColumn column : file) {
      if (exact.contains(column.name())) {
        matched.put(column.name(), column);
      } else {
        others.putIfAbsent(column.name().toLowerCase(Locale.ROOT), column);
      }
    }
    names.forEach(
        name -> matched.computeIfAbsent(name, _ -> others.remove(name.toLowerCase(Locale.ROOT))));
    return matched;
  }

  /// Whether the values of one type are held just as those of a wider one.
  static boolean sharesLanes(SqlType own, SqlType wanted) {
    return own.equals(wanted)
        || own.kind().isInteger() && wanted.kind().isInteger()
        || own.kind().isFloat() && wanted.kind().isFloat();
  }

  static VectorReader converting(
      VectorReader reader, SqlType own, SqlType wanted, Allocator allocator) {
    if (sharesLanes(own, wanted)) {
      return reader;
    }
    TextForm from = TextForm.of(own);
    TextForm to = TextForm.of(wanted);
    VectorBuilder out = VectorBuilder.of(wanted, allocator, Chunk.MAX_ROWS);
    ByteBuilder text = new ByteBuilder(allocator, 64);
    return rowCount -> {
      Vector values = reader.read(rowCount);
      out.clear();
      for (int row = 0; row < rowCount; row++) {
        if (values.isNull(row)) {
          out.appendNull();
        } else {
          text.setLength(0);
          from.format(values, row, text);
          to.parse(text.bytes(), 0, text.length(), out);
        }
      }
      return out.build();
    };
  }

  private static SqlType widen(SqlType left, SqlType right) {
    if (left.equals(right)) {
      return left;
    }
    Set<TypeKind> kinds = EnumSet.of(left.kind(), right.kind());
    if (kinds.equals(Set.of(TypeKind.ARRAY))) {
      return SqlType.arrayOf(widen(left.elementType(), right.elementType()));
    }
    if (kinds.equals(Set.of(TypeKind.DATE, TypeKind.TIMESTAMP))) {
      return SqlType.TIMESTAMP;
    }
    if (!ColumnGuess.isNumber(left) || !ColumnGuess.isNumber(right)) {
      return SqlType.TEXT;
    }
    if (kinds.stream().anyMatch(TypeKind::isFloat)) {
      return SqlType.DOUBLE;
    }
    if (kinds.stream().allMatch(TypeKind::isInteger)) {
      return wholeDigits(left) > wholeDigits(right) ? left : right;
    }
    int scale = Math.max(left.scale(), right.scale());
    int precision = Math.max(wholeDigits(left), wholeDigits(right)) + scale;
    return precision <= Numerics.MAX_PRECISION
        ? SqlType.numeric(precision, scale)
        : SqlType.NUMERIC;
  }

  private static int wholeDigits(SqlType type) {
    return switch (type.kind()) {
      case SMALLINT -> 5;
      case INTEGER -> 10;
      case BIGINT -> 19;
      default -> type.isFixedNumeric() ? type.precision() - type.scale() : Integer.MAX_VALUE / 2;
    };
  }
}
