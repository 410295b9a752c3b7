package io.sluice.exec.function.array;

import io.sluice.data.array.ArrayCodec;
import io.sluice.data.array.ArrayCursor;
import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.data.vector.LaneVectorBuilder;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.TextVectorBuilder;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.VectorBuilder;
import io.sluice.exec.function.kernel.Arguments;
import io.sluice.exec.function.scalar.Casts;
import io.sluice.exec.function.set.SetKernel;
import io.sluice.exec.function.set.Splitter;
import io.sluice.exec.rows.ValueOrder;
import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// The functions that give arrays.
final class ArrayBuilding {
  /// Appends the elements of one row's result.
  @FunctionalInterface
  interface Filler {
    void fill(int row, VectorBuilder elements);
  }

  private ArrayBuilding() {}

  static Vector build(Arguments in, boolean @Nullable [] nulls, Filler filler) {
    ArrayCodec codec = ArrayCodec.of(in.resultType());
    VectorBuilder elements = VectorBuilder.of(in.resultType().elementType(), in.allocator(), 16);
    TextVectorBuilder out = new TextVectorBuilder(in.resultType(), in.allocator(), in.count());
    for (int row = 0; row < in.count(); row++) {
      if (nulls != null && nulls[row]) {
        out.appendNull();
      } else {
        elements.clear();
        filler.fill(row, elements);
        codec.write(elements.build(), 0, elements.size(), out.bytes());
        out.endValue();
      }
    }
    return out.build();
  }

  /// Joins the arguments, each an element or an array. Only NULL arrays alone give NULL.
  static Vector join(Arguments in) {
    ArrayCursor cursor = ArrayCodec.of(in.resultType()).cursor();
    boolean[] nulls = in.allocator().booleans(in.count());
    Arrays.fill(nulls, 0, in.count(), true);
    for (int i = 0; i < in.size(); i++) {
      for (int row = 0; row < in.count(); row++) {
        nulls[row] &= isArray(in, i) && in.vector(i).isNull(row);
      }
    }
    return build(
        in,
        nulls,
        (row, out) -> {
          for (int i = 0; i < in.size(); i++) {
            if (!isArray(in, i)) {
              out.append(in.vector(i), row, 1);
            } else if (!in.vector(i).isNull(row)) {
              cursor.open(in.text(i), row).read(Integer.MAX_VALUE, out);
            }
          }
        });
  }

  static Vector slice(Arguments in) {
    ArrayCursor cursor = ArrayCodec.of(in.type(0)).cursor();
    return build(
        in,
        in.nulls(),
        (row, out) -> {
          int skipped = (int) Math.max(in.getLong(1, row) - 1, 0);
          cursor.open(in.text(0), row).skip(skipped);
          cursor.read((int) Math.max(in.getLong(2, row) - skipped, 0), out);
        });
  }

  static Vector trim(Arguments in) {
    Elements array = new Elements(in, 0);
    return build(
        in,
        in.nulls(),
        (row, out) -> {
          long trimmed = in.getLong(1, row);
          if (trimmed < 0 || trimmed > array.load(row).size()) {
            throw new SluiceException(
                SqlState.ARRAY_SUBSCRIPT_ERROR,
                "number of elements to trim must be between 0 and " + array.load(row).size());
          }
          out.append(array.values(), 0, array.size() - (int) trimmed);
        });
  }

  /// Without a third argument, leaves out the elements that it would replace.
  static Vector replace(Arguments in) {
    Elements array = new Elements(in, 0);
    return build(
        in,
        in.vector(0).nulls(),
        (row, out) -> {
          array.load(row);
          for (int i = 0; i < array.size(); i++) {
            if (!array.matches(i, in.vector(1), row)) {
              out.append(array.values(), i, 1);
            } else if (in.size() > 2) {
              out.append(in.vector(2), row, 1);
            }
          }
        });
  }

  static Vector positions(Arguments in) {
    Elements array = new Elements(in, 0);
    return build(
        in,
        in.vector(0).nulls(),
        (row, out) -> {
          array.load(row);
          for (int next = 0; (next = array.indexOf(in.vector(1), row, next) + 1) > 0; ) {
            ((LaneVectorBuilder) out).appendLong(next);
          }
        });
  }

  static Vector reverse(Arguments in) {
    Elements array = new Elements(in, 0);
    return build(
        in,
        in.nulls(),
        (row, out) -> {
          for (int i = array.load(row).size() - 1; i >= 0; i--) {
            out.append(array.values(), i, 1);
          }
        });
  }

  static Vector sort(Arguments in) {
    Elements array = new Elements(in, 0);
    ValueOrder order = ValueOrder.of(in.type(0).elementType());
    return build(
        in,
        in.nulls(),
        (row, out) -> {
          Vector values = array.load(row).values();
          boolean descends = in.size() > 1 && in.getLong(1, row) != 0;
          boolean nullsFirst = in.size() > 2 ? in.getLong(2, row) != 0 : descends;
          Comparator<Integer> byValue =
              (i, j) ->
                  values.isNull(i) || values.isNull(j)
                      ? Boolean.compare(
                          values.isNull(i) ^ nullsFirst, values.isNull(j) ^ nullsFirst)
                      : order.compare(values, descends ? j : i, values, descends ? i : j);
          IntStream.range(0, array.size())
              .boxed()
              .sorted(byValue)
              .forEachOrdered(i -> out.append(values, i, 1));
        });
  }

  static Vector fill(Arguments in) {
    SqlType integers = SqlType.arrayOf(SqlType.INTEGER);
    Vector cast = Casts.apply(in.vector(1), in.type(1), integers, in);
    Elements lengths = new Elements(integers, (TextVector) cast, in.allocator());
    return build(
        in,
        null,
        (row, out) -> {
          if (in.vector(1).isNull(row) || lengths.load(row).hasNull()) {
            throw new SluiceException(
                SqlState.NULL_VALUE_NOT_ALLOWED, "dimension values cannot be null");
          } else if (lengths.size() > 1) {
            throw SluiceException.unsupported("an array of more than one dimension");
          }
          long length = lengths.size() == 0 ? 0 : ((LongVector) lengths.values()).values()[0];
          ArrayCodec.checkLength(length);
          for (int i = 0; i < length; i++) {
            out.append(in.vector(0), row, 1);
          }
        });
  }

  static Vector split(Arguments in) {
    SetKernel.Reader fields = new Splitter().open(in);
    return build(
        in,
        in.vector(0).nulls(),
        (row, out) -> {
          fields.start(row);
          fields.read(Integer.MAX_VALUE, out);
        });
  }

  private static boolean isArray(Arguments in, int index) {
    return in.type(index).kind() == TypeKind.ARRAY;
  }
}
