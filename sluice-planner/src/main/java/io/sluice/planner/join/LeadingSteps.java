package io.sluice.planner.join;

import io.sluice.plan.Plan;
import io.sluice.plan.hint.Alias;
import io.sluice.plan.hint.Hint;
import io.sluice.plan.hint.Hints;
import io.sluice.planner.tree.Nodes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// The `leading` hints of a statement, as single joins. A hint may span several [JoinGraph]s, and
/// counts as used once all its joins are made.
final class LeadingSteps {
  /// @param fixesSides whether `second` is the build side
  record Step(Hint.Leading hint, Set<Alias> first, Set<Alias> second, boolean fixesSides) {}

  private final Hints hints;
  private final List<Step> steps = new ArrayList<>();
  private final Set<Step> made = new HashSet<>();

  LeadingSteps(Hints hints) {
    this.hints = hints;
    hints.all(Hint.Leading.class).forEach(hint -> collect(hint, hint.order()));
  }

  List<Step> of(Hint.Leading hint) {
    return steps.stream().filter(step -> step.hint.equals(hint)).toList();
  }

  void make(Step step) {
    made.add(step);
    if (made.containsAll(of(step.hint))) {
      hints.use(step.hint);
    }
  }

  /// The join with the sides that a hint gives it, or null if none does.
  Plan.@Nullable Join oriented(Plan.Join join) {
    if (steps.isEmpty()) {
      return null;
    }
    Set<Alias> left = hints.tablesOf(join.left());
    Set<Alias> right = hints.tablesOf(join.right());
    for (Step step : steps) {
      boolean isStraight = left.containsAll(step.first) && right.containsAll(step.second);
      boolean isMirrored = right.containsAll(step.first) && left.containsAll(step.second);
      boolean isWhole = left.size() + right.size() == step.first.size() + step.second.size();
      if (!isWhole || !isStraight && !isMirrored) {
        continue;
      }
      if (step.fixesSides && isMirrored && Nodes.mirror(join.kind()) == null) {
        hints.refuse(step.hint, "this kind of join always builds the subquery");
      } else {
        make(step);
        if (step.fixesSides) {
          return isStraight ? join : Nodes.swap(join);
        }
      }
    }
    return null;
  }

  private void collect(Hint.Leading hint, Hint.Order order) {
    if (order instanceof Hint.Sequence(var items, boolean fixesSides)) {
      Set<Alias> joined = new HashSet<>();
      for (Hint.Order item : items) {
        collect(hint, item);
        if (!joined.isEmpty()) {
          steps.add(new Step(hint, Set.copyOf(joined), item.tables(), fixesSides));
        }
        joined.addAll(item.tables());
      }
    }
  }
}
