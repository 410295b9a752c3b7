package io.sluice.exec.function.kernel;

import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.LaneVectorBuilder;
import io.sluice.data.vector.TextVectorBuilder;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.VectorBuilder;
import java.util.function.LongBinaryOperator;
import java.util.function.LongUnaryOperator;

/// Computes a function for a whole vector. It keeps no state, and no NULL row makes it raise.
///
/// The factories make a kernel from an operation on one row, which is NULL when any argument is.
@FunctionalInterface
public interface Kernel {
  Vector apply(Arguments in);

  /// From one lane to one lane. The operation must capture nothing: see [Loops].
  static Kernel unary(LongUnaryOperator operation) {
    return in -> Loops.map(operation, in.lane(0), in.count(), in.allocator());
  }

  /// From two lanes to one lane. The operation must capture nothing: see [Loops].
  static Kernel binary(LongBinaryOperator operation) {
    return in ->
        Loops.mapValid(operation, in.lane(0), in.lane(1), in.nulls(), in.count(), in.allocator());
  }

  /// For operations that cost much more than a call.
  static Kernel rows(RowOperation operation) {
    return in -> {
      VectorBuilder out = VectorBuilder.of(in.resultType(), in.allocator(), in.count());
      boolean[] nulls = in.nulls();
      for (int row = 0; row < in.count(); row++) {
        if (nulls != null && nulls[row]) {
          out.appendNull();
        } else {
          operation.append(in, row, out);
        }
      }
      return out.build();
    };
  }

  static Kernel toLane(LaneOperation operation) {
    return rows((in, row, out) -> ((LaneVectorBuilder) out).appendLong(operation.apply(in, row)));
  }

  static Kernel toText(TextOperation operation) {
    return rows(
        (in, row, out) -> {
          TextVectorBuilder text = (TextVectorBuilder) out;
          operation.write(in, row, text.bytes());
          text.endValue();
        });
  }

  @FunctionalInterface
  interface RowOperation {
    void append(Arguments in, int row, VectorBuilder out);
  }

  @FunctionalInterface
  interface LaneOperation {
    long apply(Arguments in, int row);
  }

  @FunctionalInterface
  interface TextOperation {
    void write(Arguments in, int row, ByteBuilder out);
  }

  /// One whose first argument may come compressed.
  @FunctionalInterface
  interface OfStoredText extends Kernel {}
}
