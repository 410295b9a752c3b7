package io.sluice.exec.window;

import io.sluice.data.vector.Chunk;
import io.sluice.exec.aggregate.Carry;
import io.sluice.plan.Frame;
import io.sluice.plan.SortKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/// One node's range among those of all nodes that have rows. A group of peers may stretch over any
/// number of them.
final class Ranges {
  private final List<RangeSummary> ranges = new ArrayList<>();
  private final int own;

  /// For each range, whether its first group began in an earlier one.
  private final boolean[] continues;

  /// The ranges in which this node's first group begins, and its last group ends.
  private final int firstSharer;

  private final int lastSharer;

  /// This node must have rows.
  Ranges(OtherNodes others, List<SortKey> order) {
    List<List<Chunk>> told = others.told();
    told.stream().filter(each -> !each.isEmpty()).map(RangeSummary::of).forEach(ranges::add);
    own = (int) told.stream().limit(others.ownPlace()).filter(each -> !each.isEmpty()).count();
    continues = new boolean[ranges.size() + 1];
    for (int range = 1; range < ranges.size(); range++) {
      continues[range] = ranges.get(range).continues(ranges.get(range - 1), order);
    }
    int first = own;
    while (continues[first] && (first == own || isOneGroup(first))) {
      first--;
    }
    int last = own;
    while (continues[last + 1] && (last == own || isOneGroup(last))) {
      last++;
    }
    firstSharer = first;
    lastSharer = last;
  }

  Surroundings surroundings() {
    long continued = IntStream.rangeClosed(0, own).filter(range -> continues[range]).count();
    return new Surroundings(
        sum(0, own, RangeSummary::rowCount),
        sum(own + 1, ranges.size(), RangeSummary::rowCount),
        sum(0, own, RangeSummary::groupCount) - continued,
        sum(firstSharer, own, RangeSummary::lastPeers),
        sum(own + 1, lastSharer + 1, RangeSummary::firstPeers));
  }

  /// What other nodes add to an aggregate's frames, which begin with the partition. A frame that
  /// rows of several nodes share is made of the told states alone, so that all round it alike.
  Carry carry(int aggregate, Frame frame) {
    List<Chunk> states = ranges.stream().map(range -> range.states().get(aggregate)).toList();
    RangeSummary here = ranges.get(own);
    Map<Integer, List<Chunk>> shared = new HashMap<>();
    if (frame.end().reach() == Frame.Reach.UNBOUNDED_FOLLOWING) {
      shared.put((int) here.rowCount(), states);
    } else if (frame.unit() != Frame.Unit.ROWS) {
      if (firstSharer < own) {
        shared.put((int) here.firstPeers(), throughFirstGroup(own, aggregate, states));
      }
      if (lastSharer > own) {
        shared.put((int) here.rowCount(), throughFirstGroup(lastSharer, aggregate, states));
      }
    }
    return new Carry(states.subList(0, own), shared);
  }

  private List<Chunk> throughFirstGroup(int range, int aggregate, List<Chunk> states) {
    List<Chunk> parts = new ArrayList<>(states.subList(0, range));
    parts.add(ranges.get(range).firstStates().get(aggregate));
    return parts;
  }

  private boolean isOneGroup(int range) {
    return ranges.get(range).groupCount() == 1;
  }

  private long sum(int from, int to, ToLongFunction<RangeSummary> amount) {
    return ranges.subList(from, to).stream().mapToLong(amount).sum();
  }
}
