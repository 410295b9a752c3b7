package io.sluice.engine.jdbc;

import io.sluice.data.text.TextForm;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Values;
import io.sluice.data.vector.Vector;
import java.math.BigDecimal;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/// One column of a result set, with what a getter needs of the current chunk in plain fields.
final class ResultColumn {
  private static final long[] NO_LANE = {};

  final SqlType type;
  final TypeKind kind;
  final boolean isInteger;
  final boolean isFloat;
  private final ZoneId zone;
  private @Nullable TextForm textForm;
  private @Nullable Class<?> javaClass;

  private Vector vector = new LongVector(NO_LANE, null);
  private boolean @Nullable [] nulls;
  private long[] lane = NO_LANE;

  ResultColumn(SqlType type, ZoneId zone) {
    this.type = type;
    this.zone = zone;
    kind = type.kind();
    isInteger = kind.isInteger();
    isFloat = kind.isFloat();
  }

  void moveTo(Vector next) {
    vector = next;
    nulls = next.nulls();
    lane = next instanceof LongVector longs ? longs.values() : NO_LANE;
  }

  boolean isNull(int row) {
    return nulls != null && nulls[row];
  }

  /// For a type whose values have one lane.
  long lane(int row) {
    return lane[row];
  }

  BigDecimal numeric(int row) {
    return Values.getNumeric(type, vector, row);
  }

  String text(int row) {
    if (kind == TypeKind.TEXT || kind == TypeKind.VARCHAR) {
      return ((TextVector) vector).getString(row);
    }
    if (textForm == null) {
      textForm = TextForm.of(type, zone);
    }
    return textForm.format(vector, row);
  }

  /// What `getObject` gives.
  Class<?> javaClass() {
    if (javaClass == null) {
      javaClass = JdbcTypes.describe(type).javaClass();
    }
    return javaClass;
  }

  Cell cell(int row) {
    return new Cell(type, vector, row, zone);
  }
}
