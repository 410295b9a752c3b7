package io.sluice.sql.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// What only aggregates and window functions may have in or after their parentheses.
public record CallClauses(
    boolean isStar,
    boolean isDistinct,
    List<Query.SortItem> order,
    List<Query.SortItem> withinGroup,
    @Nullable Expression filter,
    @Nullable WindowSpec window) {
  public static final CallClauses NONE =
      new CallClauses(false, false, List.of(), List.of(), null, null);
}
