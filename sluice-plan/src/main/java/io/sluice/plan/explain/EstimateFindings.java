package io.sluice.plan.explain;

import io.sluice.plan.Plan;
import io.sluice.plan.Quoting;
import io.sluice.plan.catalog.FileSet;
import java.util.Locale;

/// Finds sources without statistics, and estimates that are far off.
record EstimateFindings(Inquiry inquiry) {
  private static final double TOLERANCE = 10;

  void check() {
    for (Plan node : inquiry.all(Plan.class)) {
      if (node instanceof Plan.Scan scan && scan.relation() instanceof FileSet) {
        checkFile(scan);
      } else if (isOff(node) && isLarge(node) && !isExplained(node)) {
        report(origin(node));
      }
    }
  }

  /// The statement that makes a table of a file.
  static String loading(Plan.Scan scan) {
    FileSet files = (FileSet) scan.relation();
    return "CREATE TEMP TABLE %s AS SELECT * FROM read_%s(%s);"
        .formatted(
            Quoting.name(scan.alias()),
            files.format().name().toLowerCase(Locale.ROOT),
            ExprPrinter.quoted(files.name()));
  }

  private void checkFile(Plan.Scan scan) {
    if (inquiry.isLarge(Math.round(estimate(scan))) && feedsJoin(scan)) {
      inquiry.report(
          Finding.Kind.NO_STATISTICS,
          scan,
          "a file lacks the statistics that a table has to plan its join by",
          loading(scan));
    }
  }

  private void report(Plan node) {
    long rows = inquiry.counts.of(node);
    String hint = inquiry.hint("rows", node, " #" + Math.max(rows, 1));
    // With no hint to give and no join to mislead, there is nothing to gain.
    if (hint != null || feedsJoin(node)) {
      inquiry.report(
          Finding.Kind.BAD_ESTIMATE,
          node,
          "%d rows were expected, and %d came".formatted(Math.round(estimate(node)), rows),
          hint != null ? hint : "store this result in a temporary table, and join that");
    }
  }

  /// The lowest operator that is off as well, though it may have few rows.
  private Plan origin(Plan node) {
    return inquiry.plan.upstreamOf(node).stream()
        .filter(part -> part != node && isOff(part) && isLow(part) == isLow(node))
        .findFirst()
        .map(this::origin)
        .orElse(node);
  }

  /// No estimate that rests on a file or on a wrong estimate can be expected to be right.
  private boolean isExplained(Plan node) {
    return inquiry.wasMisled(node)
        || inquiry.plan.upstreamOf(node).stream()
            .anyMatch(part -> part instanceof Plan.Scan scan && scan.relation() instanceof FileSet);
  }

  private boolean isOff(Plan node) {
    if (!isJudged(node) || inquiry.counts.isRepeated(node)) {
      return false;
    }
    double rows = (double) Math.max(inquiry.counts.of(node), 1);
    if (inquiry.counts.isThinned(node)) {
      // The rows that came are only a lower bound, and no number that a hint could give.
      return rows >= TOLERANCE * estimate(node);
    }
    return rows >= TOLERANCE * estimate(node)
        || estimate(node) >= TOLERANCE * rows && !inquiry.counts.isCutShort(node);
  }

  /// Only these make an estimate of their own for all rows. Others pass one on, or work on each
  /// node's share.
  private boolean isJudged(Plan node) {
    return switch (node) {
      case Plan.Filter filter ->
          !(inquiry.consumerOf(filter) instanceof Plan.Stream
              && inquiry.producerOf(filter.input()) instanceof Plan.Window);
      case Plan.Aggregate aggregate ->
          aggregate.phase() != Plan.Phase.PARTIAL && !aggregate.keys().isEmpty();
      case Plan.Join _, Plan.Recursive _, Plan.Expand _ -> true;
      default -> false;
    };
  }

  private boolean isLarge(Plan node) {
    return inquiry.isLarge(Math.max(inquiry.counts.of(node), Math.round(estimate(node))));
  }

  private boolean isLow(Plan node) {
    return estimate(node) < (double) inquiry.counts.of(node);
  }

  private boolean feedsJoin(Plan node) {
    return switch (inquiry.plan.parent(node)) {
      case null -> false;
      case Plan.Join _ -> true;
      case Plan.Aggregate aggregate when aggregate.keys().isEmpty() -> false;
      case Plan.With with when with.definition() == node ->
          inquiry.plan.readersOf(with).stream().anyMatch(this::feedsJoin);
      case Plan parent -> feedsJoin(parent);
    };
  }

  private double estimate(Plan node) {
    return inquiry.estimate(node).rows();
  }
}
