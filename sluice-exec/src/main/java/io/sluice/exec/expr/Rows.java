package io.sluice.exec.expr;

import static java.util.Objects.requireNonNull;

import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.CompressedTextVector;
import io.sluice.data.vector.Vector;
import org.jspecify.annotations.Nullable;

/// The rows that a node runs on: a chunk, or some of other rows. Its slots hold columns and common
/// subexpressions, which a subset gathers from its parent only when they are asked for.
final class Rows {
  private record Origin(Rows parent, int[] positions) {}

  private final Workspace workspace;
  private final @Nullable Vector[] slots;
  private final int count;
  private final @Nullable Origin origin;
  private int filledSlots;

  Rows(Workspace workspace, int slotCount, int count) {
    this(workspace, slotCount, count, null);
  }

  private Rows(Workspace workspace, int slotCount, int count, @Nullable Origin origin) {
    this.workspace = workspace;
    this.slots = new Vector[slotCount];
    this.count = count;
    this.origin = origin;
  }

  int count() {
    return count;
  }

  Workspace workspace() {
    return workspace;
  }

  Scratch scratch() {
    return workspace.scratch();
  }

  /// Text is decompressed when it is first asked for.
  @Nullable Vector find(int slot) {
    if (slots[slot] instanceof CompressedTextVector text) {
      keep(slot, text.decompress(count, scratch()));
    }
    if (slots[slot] == null && origin != null) {
      Vector inherited = origin.parent().find(slot);
      if (inherited != null) {
        keep(slot, inherited.gather(origin.positions(), count, scratch()));
      }
    }
    return slots[slot];
  }

  /// An input column, which stays compressed unless it has been read.
  Vector stored(int slot) {
    Vector own = slots[slot];
    if (own == null
        && origin != null
        && origin.parent().stored(slot) instanceof CompressedTextVector text) {
      return text.gather(origin.positions(), count, scratch());
    }
    return own != null ? own : requireNonNull(find(slot));
  }

  void keep(int slot, Vector vector) {
    slots[slot] = vector;
    filledSlots++;
  }

  /// The positions ascend, and stay unchanged while the subset is in use.
  Rows subset(int[] positions, int size) {
    return size == count
        ? this
        : new Rows(workspace, slots.length, size, new Origin(this, positions));
  }

  /// Other rows altogether, with empty slots.
  Rows unrelated(int size) {
    return new Rows(workspace, slots.length, size);
  }

  /// Writes those of the candidates where the predicate is true, perhaps over the candidates.
  int select(Node predicate, int[] candidates, int size, int[] selected) {
    int mark = scratch().mark();
    int filledBefore = filledSlotsWithAncestors();
    int found;
    if (size == count) {
      found = predicate.select(this, selected);
    } else {
      int[] passed = scratch().ints(size);
      found = predicate.select(subset(candidates, size), passed);
      for (int i = 0; i < found; i++) {
        selected[i] = candidates[passed[i]];
      }
    }
    // Long chains of conditions reuse the same arrays, unless a slot now refers to one.
    if (filledSlotsWithAncestors() == filledBefore) {
      scratch().release(mark);
    }
    return found;
  }

  /// The positions 0, 1, 2 and so on.
  int[] allPositions() {
    int[] positions = scratch().ints(count);
    for (int row = 0; row < count; row++) {
      positions[row] = row;
    }
    return positions;
  }

  private int filledSlotsWithAncestors() {
    return filledSlots + (origin == null ? 0 : origin.parent().filledSlotsWithAncestors());
  }
}
