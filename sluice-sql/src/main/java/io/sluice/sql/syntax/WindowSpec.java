package io.sluice.sql.syntax;

import io.sluice.plan.Frame;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// What follows `OVER`.
public sealed interface WindowSpec {
  /// A window of the `WINDOW` clause, with its frame.
  record Reference(Name name) implements WindowSpec {}

  /// @param base the window whose partition and order this one copies
  record Definition(
      @Nullable Name base,
      List<Expression> partition,
      List<Query.SortItem> order,
      @Nullable Extent extent,
      int offset)
      implements WindowSpec {}

  /// An entry of the `WINDOW` clause.
  record Named(Name name, Definition definition) {}

  /// A frame as written.
  record Extent(Frame.Unit unit, Edge start, Edge end, Frame.Exclusion exclusion) {}

  record Edge(Frame.Reach reach, @Nullable Expression distance, int offset) {}
}
