package io.sluice.plan.hint;

import java.util.List;

/// One statement's hints, and which of them the planner has obeyed.
public final class Hints {
  /// The text of each hint that has had no effect.
  public List<String> unused() {
    return List.of();
  }
}
