package io.sluice.plan;

import io.sluice.data.type.SqlType;
import io.sluice.plan.hint.Hints;

/// Numbers one statement's columns and CTEs, for the binder and then the planner.
public final class Ids {
  private final Hints hints = new Hints();
  private int next;

  /// They refer to columns, so whoever gives those other identities tells them.
  public Hints hints() {
    return hints;
  }

  public Column newColumn(String name, SqlType type) {
    return new Column(next++, name, type);
  }

  public int newCteId() {
    return next++;
  }

  public int count() {
    return next;
  }

  /// Leaves out the ids that a plan from elsewhere has taken.
  public void skip(int count) {
    next += count;
  }
}
