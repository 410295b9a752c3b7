package io.sluice.exec.function.array;

import static io.sluice.data.type.TypeKind.ARRAY;
import static io.sluice.data.type.TypeKind.BOOLEAN;
import static io.sluice.data.type.TypeKind.ELEMENT;
import static io.sluice.data.type.TypeKind.INTEGER;
import static io.sluice.data.type.TypeKind.TEXT;
import static io.sluice.data.type.TypeKind.UNKNOWN;

import io.sluice.data.array.ArrayCodec;
import io.sluice.data.array.ArrayCursor;
import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.text.TextForm;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Vector;
import io.sluice.exec.function.kernel.Arguments;
import io.sluice.exec.function.kernel.Kernel;
import io.sluice.exec.function.kernel.Loops;
import io.sluice.exec.function.scalar.Overloads;
import io.sluice.exec.function.text.Strings;
import io.sluice.plan.Expr;
import java.util.List;
import java.util.function.Function;

/// Declares the functions of arrays.
public final class ArrayFunctions {
  private ArrayFunctions() {}

  public static void declare(String name, Overloads f) {
    switch (name) {
      case "array_of" -> joins(f.of(ELEMENT).variadic());
      case "array_append" -> joins(f.of(ARRAY, ELEMENT));
      case "array_prepend" -> joins(f.of(ELEMENT, ARRAY));
      case "array_cat" -> joins(f.of(ARRAY, ARRAY));
      case "||" -> {
        joins(f.of(ARRAY, ARRAY));
        joins(f.of(ARRAY, ELEMENT));
        joins(f.of(ELEMENT, ARRAY));
      }
      case "array_get" ->
          f.of(ARRAY, INTEGER)
              .total()
              .specializes(arguments -> array(arguments).elementType(), _ -> get());
      case "array_slice" ->
          f.of(ARRAY, INTEGER, INTEGER).returns(ArrayFunctions::array, ArrayBuilding::slice);
      case "trim_array" -> f.of(ARRAY, INTEGER).returns(ArrayFunctions::array, ArrayBuilding::trim);
      case "array_reverse" -> f.of(ARRAY).returns(ArrayFunctions::array, ArrayBuilding::reverse);
      case "array_sort" -> {
        for (var overload :
            List.of(f.of(ARRAY), f.of(ARRAY, BOOLEAN), f.of(ARRAY, BOOLEAN, BOOLEAN))) {
          overload.returns(ArrayFunctions::compared, ArrayBuilding::sort);
        }
      }
      case "array_remove" ->
          f.of(ARRAY, ELEMENT).returns(ArrayFunctions::compared, ArrayBuilding::replace);
      case "array_replace" ->
          f.of(ARRAY, ELEMENT, ELEMENT).returns(ArrayFunctions::compared, ArrayBuilding::replace);
      case "array_fill" ->
          f.of(UNKNOWN, ARRAY).returns(ArrayFunctions::filled, ArrayBuilding::fill);
      case "array_has" ->
          f.of(ARRAY, ELEMENT)
              .total()
              .specializes(comparing(SqlType.BOOLEAN), _ -> ArraySearch.has());
      case "@>" -> tests(f, ArraySearch::contains);
      case "<@" -> tests(f, in -> ArraySearch.contains(in.swapped()));
      case "&&" -> tests(f, ArraySearch::overlaps);
      case "array_position" -> {
        f.of(ARRAY, ELEMENT).returns(comparing(SqlType.INTEGER), ArraySearch::position);
        f.of(ARRAY, ELEMENT, INTEGER).returns(comparing(SqlType.INTEGER), ArraySearch::position);
      }
      case "array_positions" ->
          f.of(ARRAY, ELEMENT)
              .returns(comparing(SqlType.arrayOf(SqlType.INTEGER)), ArrayBuilding::positions);
      case "numbered elements" ->
          f.of(ARRAY)
              .returns(
                  arguments -> NumberedElements.type(array(arguments)),
                  Kernel.toText(NumberedElements::write));
      case "element of record" ->
          f.of(TypeKind.RECORD).returns(TEXT, Kernel.rows(NumberedElements::element));
      case "position of record" ->
          f.of(TypeKind.RECORD).returns(INTEGER, Kernel.toLane(NumberedElements::position));
      case "cardinality" -> f.of(ARRAY).total().returns(INTEGER, ArrayFunctions::lengths);
      case "array_length", "array_upper" ->
          f.of(ARRAY, INTEGER).total().returns(INTEGER, ArrayFunctions::upperBounds);
      case "array_lower" -> f.of(ARRAY, INTEGER).total().returns(INTEGER, ArrayFunctions::ones);
      case "array_ndims" -> f.of(ARRAY).total().returns(INTEGER, ArrayFunctions::ones);
      case "array_dims" -> f.of(ARRAY).total().returns(TEXT, ArrayFunctions::dimensions);
      case "array_to_string" -> {
        f.of(ARRAY, TEXT).returns(TEXT, ArrayFunctions::toText);
        f.of(ARRAY, TEXT, TEXT).returns(TEXT, ArrayFunctions::toText);
      }
      case "string_to_array" -> {
        f.of(TEXT, TEXT).returns(_ -> SqlType.arrayOf(SqlType.TEXT), ArrayBuilding::split);
        f.of(TEXT, TEXT, TEXT).returns(_ -> SqlType.arrayOf(SqlType.TEXT), ArrayBuilding::split);
      }
      default -> {}
    }
  }

  private static void joins(Overloads.Declaration overload) {
    overload.returns(ArrayFunctions::array, ArrayBuilding::join);
  }

  private static void tests(Overloads f, Kernel kernel) {
    f.of(ARRAY, ARRAY).total().returns(comparing(SqlType.BOOLEAN), kernel);
  }

  /// The type of the first argument, or of an array of it.
  private static SqlType array(List<Expr> arguments) {
    SqlType first = arguments.getFirst().type();
    return first.kind() == ARRAY ? first : SqlType.arrayOf(first);
  }

  private static SqlType compared(List<Expr> arguments) {
    if (array(arguments).elementType().kind() == TypeKind.JSONB) {
      throw SluiceException.unsupported("comparing the elements of a jsonb[]");
    }
    if (array(arguments).elementType().kind() == TypeKind.JSON) {
      throw new SluiceException(
          SqlState.UNDEFINED_FUNCTION, "could not identify an equality operator for type json");
    }
    return array(arguments);
  }

  private static Function<List<Expr>, SqlType> comparing(SqlType result) {
    return arguments -> {
      compared(arguments);
      return result;
    };
  }

  private static SqlType filled(List<Expr> arguments) {
    if (arguments.getFirst().type().kind() == ARRAY) {
      throw SluiceException.unsupported("an array of more than one dimension");
    }
    // A quoted literal arrives as text[].
    TypeKind length = arguments.getLast().type().elementType().kind();
    if (!length.isInteger() && length != TEXT) {
      throw new SluiceException(
          SqlState.UNDEFINED_FUNCTION, "the dimensions of array_fill must be of type integer[]");
    }
    return array(arguments);
  }

  private static Kernel get() {
    SharedArray shared = new SharedArray();
    return in -> {
      Elements array = shared.find(in);
      return array == null || array.size() == 0 ? getInEachRow(in) : gather(array, in);
    };
  }

  private static Vector gather(Elements array, Arguments in) {
    int[] indexes = in.allocator().ints(in.count());
    boolean[] nulls = in.allocator().booleans(in.count());
    for (int row = 0; row < in.count(); row++) {
      long index = in.getLong(1, row) - 1;
      boolean isMissing = in.vector(1).isNull(row) || index < 0 || index >= array.size();
      indexes[row] = isMissing ? 0 : (int) index;
      nulls[row] = isMissing || array.values().isNull(indexes[row]);
    }
    return array.values().gather(indexes, in.count(), in.allocator()).withNulls(nulls);
  }

  private static Vector getInEachRow(Arguments in) {
    ArrayCursor cursor = ArrayCodec.of(in.type(0)).cursor();
    return Kernel.rows(
            (_, row, out) -> {
              long skipped = in.getLong(1, row) - 1;
              if (skipped < 0 || cursor.seek(in.text(0), row, (int) skipped).read(1, out) == 0) {
                out.appendNull();
              }
            })
        .apply(in);
  }

  private static LongVector lengths(Arguments in) {
    ArrayCursor cursor = ArrayCodec.of(in.type(0)).cursor();
    return (LongVector)
        Kernel.toLane((_, row) -> cursor.open(in.text(0), row).skip(Integer.MAX_VALUE))
            .apply(in.with(in.types(), SqlType.INTEGER, in.vectors()));
  }

  /// An empty array has no dimension, and any other has only the first.
  private static LongVector upperBounds(Arguments in) {
    LongVector lengths = lengths(in);
    boolean[] nulls = in.allocator().booleans(in.count());
    for (int row = 0; row < in.count(); row++) {
      nulls[row] =
          lengths.isNull(row)
              || lengths.values()[row] == 0
              || in.size() > 1 && in.getLong(1, row) != 1;
    }
    return lengths.withNulls(nulls);
  }

  private static Vector ones(Arguments in) {
    return Loops.map(_ -> 1, upperBounds(in), in.count(), in.allocator());
  }

  private static Vector dimensions(Arguments in) {
    return Kernel.toText((bounds, row, out) -> out.append("[1:" + bounds.getLong(0, row) + "]"))
        .apply(in.with(List.of(SqlType.INTEGER), SqlType.TEXT, upperBounds(in)));
  }

  /// Leaves out NULL elements, unless a third argument stands for them.
  private static Vector toText(Arguments in) {
    Elements array = new Elements(in, 0);
    TextForm form = TextForm.of(in.type(0).elementType(), in.clock().zone());
    return Kernel.toText(
            (_, row, out) -> {
              Vector values = array.load(row).values();
              boolean showsNulls = in.size() > 2 && !in.vector(2).isNull(row);
              boolean isFirst = true;
              for (int i = 0; i < array.size(); i++) {
                if (values.isNull(i) && !showsNulls) {
                  continue;
                }
                if (!isFirst) {
                  Strings.copy(in.text(1), row, out);
                }
                isFirst = false;
                if (values.isNull(i)) {
                  Strings.copy(in.text(2), row, out);
                } else {
                  form.format(values, i, out);
                }
              }
            })
        .apply(in.with(in.types().subList(0, 2), SqlType.TEXT, in.vector(0), in.vector(1)));
  }
}
