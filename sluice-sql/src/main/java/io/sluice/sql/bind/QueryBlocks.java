package io.sluice.sql.bind;

import io.sluice.plan.hint.Alias;
import io.sluice.sql.syntax.WrittenHint;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Notes each query block with its hints and its `FROM` items, and finds the item that a name in a
/// hint means.
final class QueryBlocks {
  static final class Block {
    final @Nullable Block parent;
    final List<WrittenHint> hints;

    Block(@Nullable Block parent, List<WrittenHint> hints) {
      this.parent = parent;
      this.hints = hints;
    }

    /// The steps up to a block that holds the other, or -1 if this one does not.
    private int stepsBelow(Block other) {
      int steps = 0;
      for (Block block = this; block != null; block = block.parent) {
        if (block.equals(other)) {
          return steps;
        }
        steps++;
      }
      return -1;
    }
  }

  /// Something that a hint can name, as a member of a block.
  ///
  /// @param isBlock whether it is the block itself, which only its own hints can give a name
  record Item(Block block, Alias alias, Rows rows, boolean isBlock) {}

  /// Inner ones come first.
  final List<Item> items = new ArrayList<>();

  /// The blocks that have hints, in the order in which they begin.
  final List<Block> hinted = new ArrayList<>();

  private Block current = new Block(null, List.of());

  BoundQuery within(List<WrittenHint> hints, Supplier<BoundQuery> bind) {
    Block outer = current;
    current = new Block(outer, hints);
    try {
      if (hints.isEmpty()) {
        return bind.get();
      }
      hinted.add(current);
      BoundQuery query = bind.get();
      items.add(new Item(current, new Alias(items.size(), ""), query.asRows(""), true));
      return query;
    } finally {
      current = outer;
    }
  }

  /// Adds a `FROM` item to the block that is being bound.
  Rows add(String name, Rows rows) {
    items.add(new Item(current, new Alias(items.size(), name), rows, false));
    return rows;
  }

  /// The nearest of the candidates: those of the block itself, else of the blocks in it, level by
  /// level, and else likewise for each block around it.
  static List<Item> nearest(Block from, List<Item> candidates) {
    List<Item> nearest = new ArrayList<>();
    for (Block around = from; around != null && nearest.isEmpty(); around = around.parent) {
      int fewest = Integer.MAX_VALUE;
      for (Item candidate : candidates) {
        int steps = candidate.block.stepsBelow(around);
        if (steps >= 0 && steps <= fewest) {
          if (steps < fewest) {
            nearest.clear();
          }
          fewest = steps;
          nearest.add(candidate);
        }
      }
    }
    return nearest;
  }
}
