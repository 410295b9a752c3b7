package io.sluice.exec.rows;

import io.sluice.data.type.Floats;
import io.sluice.data.type.Interval;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.TextKeys;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Values;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.WideVector;
import java.util.Arrays;

/// PostgreSQL's order of values that are not NULL, for each way that values are held.
public enum ValueOrder {
  LONG,
  /// Both zeros are equal, and so are all NaNs, which come last.
  FLOAT,
  /// A fixed numeric that may take two lanes.
  WIDE_NUMERIC,
  VARIABLE_NUMERIC,
  INTERVAL,
  /// By unsigned bytes.
  TEXT,
  /// By unsigned bytes, up to a [TextKeys] suffix.
  SUFFIXED_TEXT;

  public static ValueOrder of(SqlType type) {
    return switch (type.lanes()) {
      case 0 -> type.hasSuffix() ? SUFFIXED_TEXT : TEXT;
      case 1 -> type.kind().isFloat() ? FLOAT : LONG;
      case 2 -> type.kind() == TypeKind.INTERVAL ? INTERVAL : WIDE_NUMERIC;
      default -> VARIABLE_NUMERIC;
    };
  }

  /// For two types whose values are held alike. A `char(n)` has no suffix, so it can meet a
  /// `character` without a length.
  public static ValueOrder of(SqlType left, SqlType right) {
    return of(right.hasSuffix() ? right : left);
  }

  /// Where the bytes end that decide a row's order.
  public int keyEnd(TextVector text, int row) {
    return this == SUFFIXED_TEXT ? TextKeys.end(text, row) : text.end(row);
  }

  public int compare(Vector left, int leftRow, Vector right, int rightRow) {
    return switch (this) {
      case LONG -> Long.compare(low(left, leftRow), low(right, rightRow));
      case FLOAT ->
          Long.compare(Floats.rank(low(left, leftRow)), Floats.rank(low(right, rightRow)));
      case WIDE_NUMERIC -> compareUnscaled(left, leftRow, right, rightRow);
      case VARIABLE_NUMERIC ->
          compareVariable((WideVector) left, leftRow, (WideVector) right, rightRow);
      case INTERVAL ->
          compareIntervals(
              Values.getInterval((WideVector) left, leftRow),
              Values.getInterval((WideVector) right, rightRow));
      case TEXT, SUFFIXED_TEXT ->
          compareText((TextVector) left, leftRow, (TextVector) right, rightRow);
    };
  }

  private static long low(Vector vector, int row) {
    return vector instanceof LongVector longs
        ? longs.values()[row]
        : ((WideVector) vector).low()[row];
  }

  private static long high(Vector vector, int row) {
    return vector instanceof WideVector wide ? wide.high()[row] : low(vector, row) >> 63;
  }

  private static int compareUnscaled(Vector left, int leftRow, Vector right, int rightRow) {
    int order = Long.compare(high(left, leftRow), high(right, rightRow));
    return order != 0 ? order : Long.compareUnsigned(low(left, leftRow), low(right, rightRow));
  }

  private static int compareVariable(WideVector left, int leftRow, WideVector right, int rightRow) {
    if ((int) left.scales()[leftRow] == (int) right.scales()[rightRow]) {
      return compareUnscaled(left, leftRow, right, rightRow);
    }
    return Values.getNumeric(SqlType.NUMERIC, left, leftRow)
        .compareTo(Values.getNumeric(SqlType.NUMERIC, right, rightRow));
  }

  private static int compareIntervals(Interval left, Interval right) {
    int order = Long.compare(left.wholeDays(), right.wholeDays());
    return order != 0 ? order : Long.compare(left.microsOfLastDay(), right.microsOfLastDay());
  }

  private int compareText(TextVector left, int leftRow, TextVector right, int rightRow) {
    return Arrays.compareUnsigned(
        left.bytes(),
        left.start(leftRow),
        keyEnd(left, leftRow),
        right.bytes(),
        right.start(rightRow),
        keyEnd(right, rightRow));
  }
}
