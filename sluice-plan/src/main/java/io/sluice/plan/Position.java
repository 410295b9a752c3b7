package io.sluice.plan;

import org.jspecify.annotations.Nullable;

/// Where an expression stands in the statement's text, for its run-time errors. All positions are
/// equal, so that the same expression written twice is one expression.
public record Position(int offset) {
  public static final Position NONE = new Position(-1);

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Position;
  }

  @Override
  public int hashCode() {
    return 0;
  }
}
