package io.sluice.planner.join;

import java.util.ArrayList;
import java.util.List;

/// The candidates for one set of relations: the cheapest, and the cheapest for each placement that
/// is worth what it costs more. Obeying hints comes before any cost.
final class Frontier {
  private static final int MAX_KEPT = 4;

  /// Cheapest first.
  final List<Candidate> candidates = new ArrayList<>(2);

  boolean isEmpty() {
    return candidates.isEmpty();
  }

  Candidate cheapest() {
    return candidates.getFirst();
  }

  long set() {
    return cheapest().set();
  }

  void offer(Candidate offered) {
    if (!isEmpty() && offered.defied() != cheapest().defied()) {
      if (offered.defied() > cheapest().defied()) {
        return;
      }
      candidates.clear();
    }
    int rank = 0;
    for (int i = 0; i < candidates.size(); i++) {
      Candidate kept = candidates.get(i);
      boolean isAlike = kept.location().placement().equals(offered.location().placement());
      if (kept.cost() <= offered.cost()) {
        if (isAlike || kept.cost() + offered.location().worth() <= offered.cost()) {
          return;
        }
        rank++;
      } else if (isAlike || offered.cost() + kept.location().worth() <= kept.cost()) {
        candidates.remove(i--);
      }
    }
    candidates.add(rank, offered);
    if (candidates.size() > MAX_KEPT) {
      candidates.removeLast();
    }
  }
}
