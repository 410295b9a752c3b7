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

  /// What the greedy search has found for two linked parts, by their union.
  private final Map<Long, Candidate> pairs = new HashMap<>();

  private JoinSearch(JoinCosts costs) {
    this.costs = costs;
  }

  static Candidate cheapest(JoinGraph graph, JoinCosts costs) {
    JoinSearch search = new JoinSearch(costs);
    List<Candidate> parts = new ArrayList<>();
    for (int relation = 0; relation < graph.relations.size(); relation++) {
      parts.add(costs.single(relation));
    }
    int exhaustive =
        graph.equalColumns.size() > MAX_EXHAUSTIVE_KEYS
            ? MAX_EXHAUSTIVE_WITH_MANY_KEYS
            : MAX_EXHAUSTIVE;
    while (parts.size() > exhaustive) {
      search.joinBestPair(parts);
    }
    parts = search.joinConnected(parts);
    search.pairs.clear();
    while (parts.size() > 1) {
      search.joinBestPair(parts);
    }
    return parts.getFirst();
  }

  /// Dynamic programming over the sets of parts. Gives one candidate for each connected group.
  private List<Candidate> joinConnected(List<Candidate> parts) {
    @Nullable Candidate[] best = new Candidate[1 << parts.size()];
    for (int set = 1; set < best.length; set++) {
      int lowest = Integer.lowestOneBit(set);
      Candidate winner = set == lowest ? parts.get(Integer.numberOfTrailingZeros(set)) : null;
      // Each split is met once, by keeping the lowest part on the left.
      int rest = set - lowest;
      for (int right = rest; right != 0; right = right - 1 & rest) {
        Candidate a = best[set - right];
        Candidate b = best[right];
        Candidate joined = a == null || b == null ? null : costs.join(a, b, false);
        if (joined != null && (winner == null || joined.cost() < winner.cost())) {
          winner = joined;
        }
      }
      best[set] = winner;
    }
    List<Candidate> groups = new ArrayList<>();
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

  private void joinBestPair(List<Candidate> parts) {
    Candidate connected = smallestJoin(parts, false);
    Candidate joined = connected == null ? requireNonNull(smallestJoin(parts, true)) : connected;
    parts.removeIf(part -> (part.set() & joined.set()) != 0);
    parts.add(joined);
  }

  private @Nullable Candidate smallestJoin(List<Candidate> parts, boolean mayCross) {
    Candidate smallest = null;
    for (int i = 0; i < parts.size(); i++) {
      for (int j = i + 1; j < parts.size(); j++) {
        Candidate a = parts.get(i);
        Candidate b = parts.get(j);
        Candidate joined =
            mayCross
                ? costs.join(a, b, true)
                : pairs.computeIfAbsent(a.set() | b.set(), _ -> costs.join(a, b, false));
        if (joined != null && (smallest == null || joined.rows() < smallest.rows())) {
          smallest = joined;
        }
      }
    }
    return smallest;
  }
}
