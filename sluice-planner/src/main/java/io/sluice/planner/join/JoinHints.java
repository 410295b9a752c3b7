package io.sluice.planner.join;

import io.sluice.plan.hint.Alias;
import io.sluice.plan.hint.Hint;
import io.sluice.plan.hint.Hints;
import io.sluice.planner.Planning;
import io.sluice.planner.distribute.Move;
import io.sluice.planner.tree.Nodes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/// What the hints ask of one [JoinGraph], in terms of its sets.
///
/// A hint that forces something on several tables also has them joined first. A method or a stream
/// can be impossible, so each such hint has a bit by which a candidate says that it defies it.
/// Earlier hints have higher bits, and so win.
final class JoinHints {
  private final JoinGraph graph;
  private final Hints hints;
  private final List<Set<Alias>> tables;
  private final List<Long> together = new ArrayList<>();

  /// The build side of each set whose sides are fixed.
  private final Map<Long, Long> builds = new HashMap<>();

  private final Map<Long, List<Hint>> bySet = new HashMap<>();
  private final Map<Hint, Long> bits = new HashMap<>();

  /// @param dropped the hints that an earlier search found impossible
  /// @param written the sets that `join_collapse_limit` keeps
  JoinHints(
      JoinGraph graph,
      Planning planning,
      LeadingSteps leading,
      Set<Hint> dropped,
      List<Long> written) {
    this.graph = graph;
    hints = planning.hints();
    tables = Nodes.map(graph.relations, relation -> hints.tablesOf(relation.plan()));
    for (Hint hint : hints.all(Hint.class)) {
      switch (hint) {
        case Hint.Leading order -> lead(leading, order);
        case Hint.Method method when !dropped.contains(hint) -> add(hint, !method.isForbidden());
        case Hint.Move move when !dropped.contains(hint) && planning.tuning().nodeCount() > 1 ->
            add(hint, !move.isForbidden());
        case Hint.Rows _ -> add(hint, false);
        default -> {}
      }
    }
    written.stream().filter(this::canForm).forEach(together::add);
  }

  /// Each before those that hold it.
  List<Long> together() {
    return together.stream()
        .filter(set -> Long.bitCount(set) > 1)
        .distinct()
        .sorted(Comparator.comparingInt(Long::bitCount))
        .toList();
  }

  boolean mayBuild(long set, long build) {
    return builds.isEmpty() || builds.getOrDefault(set, build) == build;
  }

  boolean fixesSides(long set) {
    return !builds.isEmpty() && builds.containsKey(set);
  }

  double rows(long set, double estimate) {
    List<Hint.Rows> corrections = on(set, Hint.Rows.class);
    return corrections.isEmpty() ? estimate : hints.rows(corrections.getFirst().tables(), estimate);
  }

  boolean loops(long set) {
    List<Hint.Method> methods = on(set, Hint.Method.class);
    return !methods.isEmpty() && JoinMethods.wantsLoop(methods.getFirst());
  }

  List<Hint.Move> movesOf(long set) {
    return on(set, Hint.Move.class);
  }

  long defied(long set, boolean isHashed) {
    long defied = 0;
    for (Hint.Method hint : on(set, Hint.Method.class)) {
      defied |= JoinMethods.wantsLoop(hint) == isHashed ? bit(hint) : 0;
    }
    return defied;
  }

  long defied(List<Hint.Move> moves, Move move) {
    long defied = 0;
    for (Hint.Move hint : moves) {
      defied |= move.obeys(hint) ? 0 : bit(hint);
    }
    return defied;
  }

  List<Hint> defiedBy(Candidate candidate) {
    return bits.keySet().stream().filter(hint -> (bit(hint) & candidate.defied()) != 0).toList();
  }

  /// A hint that forbids something is also obeyed by not joining its tables by themselves.
  void useAvoided(Candidate chosen) {
    bySet.forEach(
        (set, asked) -> {
          if (!forms(chosen, set)) {
            asked.stream().filter(JoinHints::forbids).forEach(hints::use);
          }
        });
  }

  private static boolean forbids(Hint hint) {
    return hint instanceof Hint.Method method && method.isForbidden()
        || hint instanceof Hint.Move move && move.isForbidden();
  }

  private static boolean forms(Candidate candidate, long set) {
    Candidate.Step step = candidate.step();
    return candidate.set() == set
        || step != null && (forms(step.probe(), set) || forms(step.build(), set));
  }

  private <H extends Hint> List<H> on(long set, Class<H> kind) {
    List<Hint> asked = bySet.isEmpty() ? null : bySet.get(set);
    return asked == null
        ? List.of()
        : asked.stream().filter(kind::isInstance).map(kind::cast).toList();
  }

  private long bit(Hint hint) {
    return bits.getOrDefault(hint, 0L);
  }

  private void add(Hint hint, boolean isForced) {
    long set = setOf(hint.tables());
    if (set == 0 || members(set).anyMatch(i -> !hint.tables().containsAll(tables.get(i)))) {
      return;
    }
    if (isForced && !canForm(set)) {
      hints.refuse(hint, "these tables cannot be joined before the others");
      return;
    }
    if (isForced) {
      together.add(set);
    }
    bySet.computeIfAbsent(set, _ -> new ArrayList<>()).add(hint);
    bits.put(hint, 1L << Math.max(0, Long.SIZE - 2 - bits.size()));
  }

  /// Takes all of the hint's joins that lie in this graph, or none.
  private void lead(LeadingSteps leading, Hint.Leading hint) {
    Map<LeadingSteps.Step, Long> sets = new LinkedHashMap<>();
    for (LeadingSteps.Step step : leading.of(hint)) {
      long first = setOf(step.first());
      long second = setOf(step.second());
      if (first == 0 || second == 0 || Long.bitCount(first | second) == 1) {
        continue;
      }
      JoinGraph.Relation probing = graph.attached(first);
      boolean cannotProbe =
          step.fixesSides() && probing != null && Nodes.mirror(probing.kind()) == null;
      if ((first & second) != 0 || cannotProbe || !canForm(first | second)) {
        return;
      }
      sets.put(step, first | second);
    }
    sets.forEach(
        (step, set) -> {
          together.add(set);
          if (step.fixesSides()) {
            builds.putIfAbsent(set, setOf(step.second()));
          }
          leading.make(step);
        });
  }

  /// Whether the set has all that its attached relations need, and cuts across no earlier one.
  private boolean canForm(long set) {
    return Long.bitCount(set) <= 1
        || members(set).allMatch(i -> (graph.relations.get(i).requires() & ~set) == 0)
            && together.stream()
                .allMatch(
                    other -> (other & set) == 0 || (other | set) == set || (other | set) == other);
  }

  /// The relations that hold the aliases, or 0 if one is not in this graph.
  private long setOf(Set<Alias> aliases) {
    long set = 0;
    for (Alias alias : aliases) {
      long holders =
          IntStream.range(0, tables.size())
              .filter(i -> tables.get(i).contains(alias))
              .mapToLong(i -> 1L << i)
              .sum();
      if (holders == 0) {
        return 0;
      }
      set |= holders;
    }
    return set;
  }

  private IntStream members(long set) {
    return IntStream.range(0, tables.size()).filter(i -> (set >>> i & 1) != 0);
  }
}
