package io.sluice.exec.window;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.memory.Scratch;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Nulls;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.VectorBuilder;
import io.sluice.exec.aggregate.Frames;
import io.sluice.exec.rows.Rows;
import io.sluice.plan.Column;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The functions that take their value from another row.
final class Navigation {
  private static final LongVector ONES = (LongVector) Rows.constant(SqlType.INTEGER, 1L);

  private Navigation() {}

  /// `lag` goes in direction -1, and `lead` in direction 1.
  static Vector shifted(Slice slice, List<Column> arguments, int direction) {
    int count = slice.count();
    Scratch scratch = slice.scratch();
    LongVector offsets = secondOrOne(slice, arguments);
    long[] distances = offsets.values();
    int[] starts = slice.partitions().starts();
    int[] ends = slice.partitions().ends();
    int[] targets = scratch.ints(count);
    boolean[] isMissing = scratch.booleans(count);
    for (int i = 0; i < count; i++) {
      int position = slice.from() + i;
      long target = position + direction * distances[i];
      isMissing[i] = target < starts[i] || target >= ends[i];
      targets[i] = isMissing[i] ? position : (int) target;
    }
    Column value = arguments.getFirst();
    Vector found = slice.table().at(value, targets, count, scratch);
    Vector result =
        arguments.size() > 2
            ? replace(value.type(), found, isMissing, slice.values(arguments.get(2)), slice)
            : nullWhere(isMissing, found, slice);
    return nullWhere(offsets.nulls(), result, slice);
  }

  static Vector last(Slice slice, Column value, Frames frames) {
    int[] targets = Slice.ascending(slice.from(), slice.count(), slice.scratch());
    boolean[] isMissing = allMissing(slice);
    for (int piece = 0; piece < frames.starts().length; piece++) {
      int[] starts = frames.starts()[piece];
      int[] ends = frames.ends()[piece];
      for (int i = 0; i < slice.count(); i++) {
        if (starts[i] < ends[i]) {
          targets[i] = ends[i] - 1;
          isMissing[i] = false;
        }
      }
    }
    return fetch(slice, value, targets, isMissing);
  }

  /// `first_value`, or with a second argument `nth_value`.
  static Vector nth(Slice slice, List<Column> arguments, Frames frames) {
    LongVector places = secondOrOne(slice, arguments);
    long[] ahead = slice.scratch().longs(slice.count());
    for (int i = 0; i < slice.count(); i++) {
      if (!places.isNull(i) && places.values()[i] <= 0) {
        throw new SluiceException(
            SqlState.INVALID_ARGUMENT_FOR_NTH_VALUE,
            "argument of nth_value must be greater than zero");
      }
      ahead[i] = places.isNull(i) ? -1 : places.values()[i] - 1;
    }
    int[] targets = Slice.ascending(slice.from(), slice.count(), slice.scratch());
    boolean[] isMissing = allMissing(slice);
    for (int piece = 0; piece < frames.starts().length; piece++) {
      int[] starts = frames.starts()[piece];
      int[] ends = frames.ends()[piece];
      for (int i = 0; i < slice.count(); i++) {
        if (ahead[i] >= 0 && ahead[i] < ends[i] - starts[i]) {
          targets[i] = starts[i] + (int) ahead[i];
          isMissing[i] = false;
        }
        ahead[i] -= ends[i] - starts[i];
      }
    }
    return fetch(slice, arguments.getFirst(), targets, isMissing);
  }

  private static LongVector secondOrOne(Slice slice, List<Column> arguments) {
    return arguments.size() > 1 ? (LongVector) slice.values(arguments.get(1)) : ONES;
  }

  private static boolean[] allMissing(Slice slice) {
    boolean[] isMissing = slice.scratch().booleans(slice.count());
    Arrays.fill(isMissing, 0, slice.count(), true);
    return isMissing;
  }

  private static Vector fetch(Slice slice, Column value, int[] targets, boolean[] isMissing) {
    return nullWhere(
        isMissing, slice.table().at(value, targets, slice.count(), slice.scratch()), slice);
  }

  private static Vector nullWhere(boolean @Nullable [] flags, Vector values, Slice slice) {
    return values.withNulls(Nulls.union(values.nulls(), flags, slice.count(), slice.scratch()));
  }

  private static Vector replace(
      SqlType type, Vector found, boolean[] isMissing, Vector defaults, Slice slice) {
    int count = slice.count();
    VectorBuilder both = VectorBuilder.of(type, slice.scratch(), 2 * count);
    both.append(found, 0, count);
    both.append(defaults, 0, count);
    int[] picks = slice.scratch().ints(count);
    for (int i = 0; i < count; i++) {
      picks[i] = isMissing[i] ? count + i : i;
    }
    return both.build().gather(picks, count, slice.scratch());
  }
}
