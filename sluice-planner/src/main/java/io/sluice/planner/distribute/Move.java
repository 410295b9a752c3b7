package io.sluice.planner.distribute;

import io.sluice.plan.hint.Hint;

/// What happens to an input on its way to an operator.
public enum Move {
  NONE,
  /// Each node keeps the rows of its copy whose key's hash it owns.
  SHARE,
  REDISTRIBUTE,
  /// Like [#REDISTRIBUTE], for rows that are there already. Only what `NOT IN` must know of them
  /// all leaves a node.
  ANNOUNCE,
  /// Each row goes to any one data node.
  SCATTER,
  BROADCAST,
  TO_ONE_NODE,
  GATHER;

  public boolean obeys(Hint.Move hint) {
    boolean isNamed =
        switch (hint.movement()) {
          case BROADCAST -> this == BROADCAST || this == TO_ONE_NODE && hint.isForbidden();
          case REDISTRIBUTE -> this == REDISTRIBUTE || this == SHARE && !hint.isForbidden();
        };
    return isNamed != hint.isForbidden();
  }

  boolean isStream() {
    return this != NONE && this != SHARE;
  }
}
