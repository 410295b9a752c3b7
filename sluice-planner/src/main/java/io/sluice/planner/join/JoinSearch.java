package io.sluice.planner.join;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Searches for the cheapest way to join all relations: exhaustively among connected sets while
/// there are few relations, and greedily otherwise. Cross products come only when nothing else can.
final class JoinSearch {
  /// The search visits 3 to the power of this many pairs of sets.
  private static final int MAX_EXHAUSTIVE = 10;

  /// With more keys than this, each pair is too costly to judge for so many.
  private static final int MAX_EXHAUSTIVE_KEYS = 48;

  private static final int MAX_EXHAUSTIVE_WITH_MANY_KEYS = 5;

  private final JoinCosts costs;
  private final int exhaustive;

  /// What the greedy search has found for two linked parts, by their union.
  private final Map<Long, Frontier> pairs = new HashMap<>();

  private JoinSearch(JoinGraph graph, JoinCosts costs) {
    this.costs = costs;
    exhaustive =
        graph.equalColumns.size() > MAX_EXHAUSTIVE_KEYS
            ? MAX_EXHAUSTIVE_WITH_MANY_KEYS
            : MAX_EXHAUSTIVE;
  }

  /// @param together sets to join before any other relation joins them, each before those that hold
  ///   it
  static Frontier run(JoinGraph graph, JoinCosts costs, List<Long> together) {
    JoinSearch search = new JoinSearch(graph, costs);
    List<Frontier> parts = new ArrayList<>();
    for (int relation = 0; relation < graph.relations.size(); relation++) {
      Frontier single = new Frontier();
      single.offer(costs.single(relation));
      parts.add(single);
    }
    for (long set : together) {
      List<Frontier> inside = new ArrayList<>(parts);
      inside.removeIf(part -> (part.set() & set) == 0);
      parts.removeAll(inside);
      parts.add(search.joinAll(inside));
    }
    return search.joinAll(parts);
  }

  private Frontier joinAll(List<Frontier> parts) {
    pairs.clear();
    while (parts.size() > exhaustive) {
      joinBestPair(parts);
    }
    List<Frontier> groups = joinConnected(parts);
    pairs.clear();
    while (groups.size() > 1) {
      joinBestPair(groups);
    }
    return groups.getFirst();
  }

  /// Dynamic programming over the sets of parts. Gives one frontier for each connected group.
  private List<Frontier> joinConnected(List<Frontier> parts) {
    @Nullable Frontier[] best = new Frontier[1 << parts.size()];
    for (int set = 1; set < best.length; set++) {
      int lowest = Integer.lowestOneBit(set);
      Frontier found =
          set == lowest ? parts.get(Integer.numberOfTrailingZeros(set)) : new Frontier();
      // Each split is met once, by keeping the lowest part on the left.
      int rest = set - lowest;
      for (int right = rest; right != 0; right = right - 1 & rest) {
        Frontier a = best[set - right];
        Frontier b = best[right];
        if (a != null && b != null) {
          costs.join(a, b, false, found);
        }
      }
      best[set] = found.isEmpty() ? null : found;
    }
    List<Frontier> groups = new ArrayList<>();
    for (int remaining = best.length - 1; remaining != 0; ) {
      int largest = Integer.lowestOneBit(remaining);
      for (int set = remaining; set != 0; set = set - 1 & remaining) {
        if (best[set] != null && Integer.bitCount(set) > Integer.bitCount(largest)) {
          largest = set;
        }
      }
      groups.add(requireNonNull(best[largest]));
      remaining -= largest;
    }
    return groups;
  }

  private void joinBestPair(List<Frontier> parts) {
    Frontier connected = smallestJoin(parts, false);
    Frontier joined = connected == null ? requireNonNull(smallestJoin(parts, true)) : connected;
    parts.removeIf(part -> (part.set() & joined.set()) != 0);
    parts.add(joined);
  }

  private @Nullable Frontier smallestJoin(List<Frontier> parts, boolean mayCross) {
    Frontier smallest = null;
    for (int i = 0; i < parts.size(); i++) {
      for (int j = i + 1; j < parts.size(); j++) {
        Frontier a = parts.get(i);
        Frontier b = parts.get(j);
        Frontier joined =
            mayCross
                ? join(a, b, true)
                : pairs.computeIfAbsent(a.set() | b.set(), _ -> join(a, b, false));
        if (!joined.isEmpty()
            && (smallest == null || joined.cheapest().rows() < smallest.cheapest().rows())) {
          smallest = joined;
        }
      }
    }
    return smallest;
  }

  private Frontier join(Frontier a, Frontier b, boolean mayCross) {
    Frontier joined = new Frontier();
    costs.join(a, b, mayCross, joined);
    return joined;
  }
}
