package io.sluice.exec.function.kernel;

import io.sluice.data.memory.Allocator;
import io.sluice.data.type.Interval;
import io.sluice.data.type.SessionClock;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Nulls;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Values;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.WideVector;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// What a kernel works on. Its result comes from the allocator, or is one of the vectors.
///
/// @param checkpoint for long work to run now and then; it throws once the query is cancelled
public record Arguments(
    Vector[] vectors,
    List<SqlType> types,
    SqlType resultType,
    int count,
    Allocator allocator,
    SessionClock clock,
    Runnable checkpoint) {
  /// For work that cannot be cancelled.
  public Arguments(
      Vector[] vectors,
      List<SqlType> types,
      SqlType resultType,
      int count,
      Allocator allocator,
      SessionClock clock) {
    this(vectors, types, resultType, count, allocator, clock, () -> {});
  }

  public int size() {
    return vectors.length;
  }

  public SqlType type(int index) {
    return types.get(index);
  }

  public Vector vector(int index) {
    return vectors[index];
  }

  public LongVector lane(int index) {
    return (LongVector) vectors[index];
  }

  public TextVector text(int index) {
    return (TextVector) vectors[index];
  }

  public long getLong(int index, int row) {
    return lane(index).values()[row];
  }

  public double getDouble(int index, int row) {
    return lane(index).getDouble(row);
  }

  public String getString(int index, int row) {
    return text(index).getString(row);
  }

  public Interval getInterval(int index, int row) {
    return Values.getInterval((WideVector) vectors[index], row);
  }

  public BigDecimal getNumeric(int index, int row) {
    return Values.getNumeric(type(index), vectors[index], row);
  }

  /// The rows in which any argument is NULL.
  public boolean @Nullable [] nulls() {
    boolean[] nulls = null;
    for (Vector vector : vectors) {
      nulls = Nulls.union(nulls, vector.nulls(), count, allocator);
    }
    return nulls;
  }

  /// The same rows, for another kernel to work on.
  public Arguments with(List<SqlType> otherTypes, SqlType otherResult, Vector... others) {
    return new Arguments(others, otherTypes, otherResult, count, allocator, clock, checkpoint);
  }

  public Arguments swapped() {
    return with(types.reversed(), resultType, vectors[1], vectors[0]);
  }
}
