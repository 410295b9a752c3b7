package io.sluice.plan.explain;

import io.sluice.plan.Plan;

/// Finds operators that wrote much to temporary files.
record SpillFindings(Inquiry inquiry, boolean isWorkMemLow) {
  private static final long MUCH_BYTES = 4 << 20;

  void check(Plan node) {
    long bytes = inquiry.plan.counter(node, OperatorProfile.SPILLED_BYTES);
    if (bytes >= MUCH_BYTES && !inquiry.hasFinding(node, Finding.Kind.LARGE_BUILD)) {
      inquiry.report(
          Finding.Kind.LARGE_SPILL,
          node,
          "it wrote %s to temporary files".formatted(Units.bytes(bytes)),
          isWorkMemLow ? "SET work_mem = 0;" : "raise memory_limit, or " + wayToKeepLess(node));
    }
  }

  private static String wayToKeepLess(Plan node) {
    return switch (node) {
      case Plan.Aggregate _ -> "group fewer rows, or by fewer or shorter keys";
      case Plan.Join _ -> "filter its inner side, or select fewer of that side's columns";
      case Plan.Sort _ -> "add a LIMIT, or select fewer columns";
      default -> "give it fewer rows or columns";
    };
  }
}
