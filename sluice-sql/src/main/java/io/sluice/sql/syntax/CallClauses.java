package io.sluice.sql.syntax;

import org.jspecify.annotations.Nullable;

/// What only aggregates and window functions may have in or after their parentheses.
///
/// @param isWindow whether `OVER ()` follows
public record CallClauses(
    boolean isStar, boolean isDistinct, @Nullable Expression filter, boolean isWindow) {
  public static final CallClauses NONE = new CallClauses(false, false, null, false);
}
