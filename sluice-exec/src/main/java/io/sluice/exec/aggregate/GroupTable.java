package io.sluice.exec.aggregate;

import io.sluice.data.memory.Lease;
import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.Chunk;
import io.sluice.exec.spi.QueryContext;
import io.sluice.exec.spi.TaskContext;
import java.util.function.Consumer;

/// Groups with their running values. One thread at a time may change it; any number may read it.
final class GroupTable {
  /// Beyond these a table leaves the cache, and partitioning is cheaper.
  private static final int MAX_HASHED_GROUPS = 1 << 17;

  private static final long MAX_TEXT_BYTES = 1 << 25;
  private static final long MAX_SMALL_BYTES = 1 << 21;

  private final StateLayout layout;
  private final Lease lease;
  private final long roomBytes;
  private GroupKeys keys;
  private Accumulators accumulators;

  GroupTable(StateLayout layout, long roomBytes, QueryContext query) {
    this.roomBytes = roomBytes;
    this.layout = layout;
    lease = query.newLease();
    keys = new GroupKeys(layout.keyTypes(), lease, roomBytes);
    accumulators = new Accumulators(layout, lease);
  }

  int groupCount() {
    return keys.groupCount();
  }

  boolean isDirect() {
    return keys.isDirect();
  }

  boolean isFull() {
    return !isDirect() && groupCount() >= MAX_HASHED_GROUPS
        || keys.keys().textBytes() > MAX_TEXT_BYTES;
  }

  /// Whether a smaller table would save little, or could merge nothing.
  boolean isSmall() {
    return groupCount() <= 2 || groupCount() <= Chunk.MAX_ROWS && heldBytes() <= MAX_SMALL_BYTES;
  }

  long heldBytes() {
    return lease.heldBytes() + accumulators.heapBytes();
  }

  void add(Chunk states, Scratch scratch) {
    int mark = scratch.mark();
    int[] groups = keys.assign(layout.keysOf(states), scratch);
    accumulators.add(states, new RowGroups(groups, states.rowCount(), groupCount(), scratch));
    scratch.release(mark);
  }

  Chunk states(int from, int count, Scratch scratch) {
    return accumulators.withStates(keys.keys().view().copy(from, count, scratch), from, scratch);
  }

  /// Hands over every group's state, and forgets them.
  void drain(TaskContext task, Consumer<Chunk> consumer) {
    Scratch scratch = task.scratch();
    int step =
        Pieces.rowsPerPiece(groupCount(), keys.keys().textBytes() + accumulators.textBytes());
    for (int from = 0; from < groupCount(); from += step) {
      task.checkpoint();
      int mark = scratch.mark();
      consumer.accept(states(from, Math.min(step, groupCount() - from), scratch));
      scratch.release(mark);
    }
    clear();
  }

  void clear() {
    keys.clear();
    accumulators.clear();
  }

  /// Forgets all groups, and gives back the arrays that have grown.
  void shrink() {
    lease.close();
    keys = new GroupKeys(layout.keyTypes(), lease, roomBytes);
    accumulators = new Accumulators(layout, lease);
  }

  void close() {
    lease.close();
  }
}
