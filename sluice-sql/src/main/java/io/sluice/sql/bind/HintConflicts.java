package io.sluice.sql.bind;

import io.sluice.plan.hint.Hint;
import java.util.Collections;

/// Finds the hints that cannot both decide.
final class HintConflicts {
  private HintConflicts() {}

  static boolean between(Hint first, Hint second) {
    if (first instanceof Hint.Leading && second instanceof Hint.Leading) {
      return !Collections.disjoint(first.tables(), second.tables());
    }
    if (first.getClass() != second.getClass() || !first.tables().equals(second.tables())) {
      return false;
    }
    return switch (first) {
      // There are two methods, so forbidding one forces the other.
      case Hint.Method a when second instanceof Hint.Method b ->
          (a.method() == b.method()) != (a.isForbidden() == b.isForbidden());
      case Hint.Move a when second instanceof Hint.Move b ->
          a.movement() == b.movement()
              ? a.isForbidden() != b.isForbidden()
              : !a.isForbidden() && !b.isForbidden();
      case Hint.Skew a when second instanceof Hint.Skew b -> a.columns().equals(b.columns());
      default -> first instanceof Hint.Rows;
    };
  }
}
