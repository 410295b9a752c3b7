package io.sluice.exec.window;

import static java.util.Objects.requireNonNull;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Vector;
import io.sluice.exec.aggregate.Frames;
import io.sluice.plan.Column;
import io.sluice.plan.Frame;
import org.jspecify.annotations.Nullable;

/// Turns a frame's bounds and exclusion into ranges of positions. Thread-safe.
final class FrameFinder {
  /// One bound as a position for each row of a slice, within its partition. An end is exclusive.
  @FunctionalInterface
  interface Edge {
    int[] positions(Slice slice);
  }

  private final Frame.Exclusion exclusion;
  private final Edge start;
  private final Edge end;

  FrameFinder(Frame frame, RangeSearch ranges) {
    exclusion = frame.exclusion();
    start = edge(frame.unit(), frame.start(), false, ranges);
    end = edge(frame.unit(), frame.end(), true, ranges);
  }

  static boolean needsPeers(Frame frame) {
    return frame.exclusion() == Frame.Exclusion.GROUP
        || frame.exclusion() == Frame.Exclusion.TIES
        || needsPeers(frame.unit(), frame.start())
        || needsPeers(frame.unit(), frame.end());
  }

  /// Refuses an offset that is NULL, or that counts rows or groups and is negative.
  static void checkOffsets(Frame frame, OrderedTable table) {
    checkOffset(frame.unit(), frame.start().offset(), "starting", table);
    checkOffset(frame.unit(), frame.end().offset(), "ending", table);
  }

  Frames find(Slice slice) {
    int count = slice.count();
    int[] starts = start.positions(slice);
    int[] ends = clamp(end.positions(slice), starts, slice.partitions().ends(), slice);
    if (exclusion == Frame.Exclusion.NO_OTHERS) {
      return new Frames(new int[][] {starts}, new int[][] {ends}, count);
    }
    int[] ownStarts = clamp(current(slice, false), starts, ends, slice);
    int[] ownEnds = clamp(current(slice, true), starts, ends, slice);
    if (exclusion == Frame.Exclusion.CURRENT_ROW) {
      return new Frames(new int[][] {starts, ownEnds}, new int[][] {ownStarts, ends}, count);
    }
    int[] peerStarts = clamp(slice.peers().starts(), starts, ends, slice);
    int[] peerEnds = clamp(slice.peers().ends(), starts, ends, slice);
    return exclusion == Frame.Exclusion.GROUP
        ? new Frames(new int[][] {starts, peerEnds}, new int[][] {peerStarts, ends}, count)
        : new Frames(
            new int[][] {starts, ownStarts, peerEnds},
            new int[][] {peerStarts, ownEnds, ends},
            count);
  }

  private static boolean needsPeers(Frame.Unit unit, Frame.Bound bound) {
    return bound.reach() == Frame.Reach.CURRENT_ROW
        ? unit != Frame.Unit.ROWS
        : unit == Frame.Unit.GROUPS && bound.offset() != null;
  }

  private static void checkOffset(
      Frame.Unit unit, @Nullable Column offset, String side, OrderedTable table) {
    if (offset == null) {
      return;
    }
    table.anyPiece(
        offset,
        all -> {
          checkOffsets(unit, all, side);
          return false;
        });
  }

  private static void checkOffsets(Frame.Unit unit, Chunk all, String side) {
    Vector offsets = all.column(0);
    for (int row = 0; row < all.rowCount(); row++) {
      if (offsets.isNull(row)) {
        throw new SluiceException(
            SqlState.NULL_VALUE_NOT_ALLOWED, "frame " + side + " offset must not be null");
      }
      if (unit != Frame.Unit.RANGE && ((LongVector) offsets).values()[row] < 0) {
        throw new SluiceException(
            SqlState.INVALID_PRECEDING_OR_FOLLOWING_SIZE,
            "frame " + side + " offset must not be negative");
      }
    }
  }

  private static Edge edge(Frame.Unit unit, Frame.Bound bound, boolean isEnd, RangeSearch ranges) {
    return switch (bound.reach()) {
      case UNBOUNDED_PRECEDING -> slice -> slice.partitions().starts();
      case UNBOUNDED_FOLLOWING -> slice -> slice.partitions().ends();
      case CURRENT_ROW ->
          unit == Frame.Unit.ROWS
              ? slice -> current(slice, isEnd)
              : slice -> isEnd ? slice.peers().ends() : slice.peers().starts();
      case PRECEDING, FOLLOWING -> {
        Column offset = requireNonNull(bound.offset());
        int direction = bound.reach() == Frame.Reach.PRECEDING ? -1 : 1;
        yield switch (unit) {
          case ROWS -> slice -> rowsAway(slice, offset, direction, isEnd);
          case GROUPS -> slice -> groupsAway(slice, offset, direction, isEnd);
          case RANGE -> ranges.edge(offset, direction, isEnd);
        };
      }
    };
  }

  private static int[] current(Slice slice, boolean isEnd) {
    return Slice.ascending(slice.from() + (isEnd ? 1 : 0), slice.count(), slice.scratch());
  }

  private static int[] rowsAway(Slice slice, Column offset, int direction, boolean isEnd) {
    int[] positions = current(slice, isEnd);
    move(positions, slice, offset, direction);
    return clamp(positions, slice.partitions().starts(), slice.partitions().ends(), slice);
  }

  private static int[] groupsAway(Slice slice, Column offset, int direction, boolean isEnd) {
    Runs peers = slice.table().peers();
    int[] targets = slice.scratch().ints(slice.count());
    System.arraycopy(slice.peers().runs(), 0, targets, 0, slice.count());
    move(targets, slice, offset, direction);
    for (int i = 0; i < slice.count(); i++) {
      targets[i] = peers.start(Math.max(0, Math.min(targets[i] + (isEnd ? 1 : 0), peers.count())));
    }
    return clamp(targets, slice.partitions().starts(), slice.partitions().ends(), slice);
  }

  /// No number needs to go further than there are rows, so the sums fit.
  private static void move(int[] numbers, Slice slice, Column offset, int direction) {
    long[] offsets = ((LongVector) slice.values(offset)).values();
    int furthest = slice.table().rowCount();
    for (int i = 0; i < slice.count(); i++) {
      numbers[i] =
          (int) Math.min(numbers[i] + direction * Math.min(offsets[i], furthest), furthest);
    }
  }

  private static int[] clamp(int[] positions, int[] lowest, int[] highest, Slice slice) {
    int count = slice.count();
    int[] clamped = slice.scratch().ints(count);
    for (int i = 0; i < count; i++) {
      clamped[i] = Math.max(lowest[i], Math.min(positions[i], highest[i]));
    }
    return clamped;
  }
}
