package io.sluice.plan;

import io.sluice.data.type.SqlType;

/// Numbers one statement's columns and CTEs, for the binder and then the planner.
public final class Ids {
  private int next;

  public Column newColumn(String name, SqlType type) {
    return new Column(next++, name, type);
  }

  public int newCteId() {
    return next++;
  }
}
