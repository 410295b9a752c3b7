package io.sluice.plan.explain;

import io.sluice.data.type.TypeKind;
import io.sluice.plan.JoinKind;
import io.sluice.plan.Plan;
import io.sluice.plan.Routing;
import io.sluice.plan.Tuning;
import io.sluice.plan.catalog.Distribution;
import io.sluice.plan.catalog.TableDefinition;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// Finds where rows first become uneven over the nodes: in a table, a stream or a join.
record SkewFindings(Inquiry inquiry, StreamFindings streams) {
  /// With this share of distinct values, no value of a column can be hot.
  private static final double NEARLY_UNIQUE = 0.9;

  /// Round robin deals out whole segments, so one node may be ahead by so many rows.
  private static final long SEGMENT_ROWS = 1 << 16;

  private static final String SEPARATELY =
      "join the most frequent keys in a query of their own, and add it with UNION ALL";

  void check() {
    for (Plan node : inquiry.all(Plan.class)) {
      switch (node) {
        case Plan.Scan scan when scan.relation() instanceof TableDefinition table ->
            checkTable(scan, table);
        case Plan.Stream(_, _, Routing.RoundRobin _) -> {}
        case Plan.Stream stream when !inquiry.plan.isIdle(stream) -> checkStream(stream);
        case Plan.Join join -> checkJoin(join);
        default -> {}
      }
    }
  }

  private void checkTable(Plan.Scan scan, TableDefinition table) {
    Plan read = inquiry.scanWithFilter(scan);
    PerNode rows = inquiry.counts.found(read);
    if (table.distribution() instanceof Distribution.RoundRobin
        && (double) rows.max() <= rows.mean() + SEGMENT_ROWS) {
      return;
    }
    // A scan that leaves nodes out asks for keys that are where they are.
    if (isUneven(read, rows) && rows.nodes().size() == inquiry.tuning.nodeCount()) {
      Distribution better =
          Objects.requireNonNullElseGet(streams.betterFor(scan), () -> evenDistribution(table));
      if (!better.equals(table.distribution())) {
        report(read, rows, "holds", TableRead.alter(table, better));
      }
    }
  }

  private void checkStream(Plan.Stream stream) {
    PerNode rows = inquiry.plan.rows(stream);
    Plan consumer = inquiry.consumerOf(stream);
    // A stream that leaves rows where they are is as uneven as its input.
    if (!isUneven(stream, rows)
        || consumer != null && inquiry.hasFinding(consumer, Finding.Kind.CONSTANT_PARTITION)
        || inquiry.plan.streamType(stream).contains("LOCAL") && isInherited(stream)) {
      return;
    }
    String remedy =
        switch (consumer) {
          case Plan.Join join -> joinRemedy(stream, join);
          case Plan.Insert insert -> insertRemedy(insert.table());
          case Plan.Aggregate(_, _, var calls, var phase)
              when phase == Plan.Phase.SINGLE
                  && calls.stream().allMatch(call -> call.order().isEmpty()) ->
              "SET best_agg_plan = 3;";
          case Plan.Delete _ -> "match each row once, with EXISTS or a grouped subquery";
          case null, default -> "add a column to the key, if that is the answer you want";
        };
    if (remedy != null) {
      report(stream, rows, "receives", remedy);
    }
  }

  /// Null for the smaller of two uneven streams, which share their keys and so their cause.
  private @Nullable String joinRemedy(Plan.Stream stream, Plan.Join join) {
    Plan other = inquiry.producerOf(inquiry.otherInput(join, stream));
    PerNode others = inquiry.plan.rows(other);
    boolean isLeft = inquiry.isInLeft(join, stream);
    long excess = inquiry.plan.rows(stream).max() - others.max();
    if (other instanceof Plan.Stream
        && isUneven(other, others)
        && (excess < 0 || excess == 0 && !isLeft)) {
      return null;
    }
    if (inquiry.tuning.skew() == Tuning.SkewOption.OFF) {
      return "SET skew_option = normal;";
    }
    JoinKind kind = join.kind();
    boolean canCopyOther = isLeft ? kind.mayCopyRight() : kind.mayCopyLeft();
    String hint = inquiry.hint("broadcast", other, "");
    return canCopyOther
            && hint != null
            && inquiry.counts.of(other) < inquiry.plan.rows(stream).max()
        ? hint
        : SEPARATELY;
  }

  private @Nullable String insertRemedy(TableDefinition target) {
    return target.distribution() instanceof Distribution.Hash
        ? TableRead.alter(target, new Distribution.RoundRobin())
        : null;
  }

  /// A key that is frequent on both sides multiplies on one node, however even the inputs are.
  private void checkJoin(Plan.Join join) {
    PerNode rows = inquiry.plan.rows(join);
    long inputs = join.inputs().stream().mapToLong(input -> inquiry.plan.rows(input).max()).sum();
    if (!join.keys().isEmpty()
        && isUneven(join, rows)
        && rows.max() > 2 * inputs
        && !isInherited(join)) {
      report(join, rows, "makes", SEPARATELY);
    }
  }

  private boolean isInherited(Plan node) {
    return inquiry.plan.sourcesOf(node).stream()
        .anyMatch(
            source ->
                inquiry.hasFinding(source, Finding.Kind.SKEW)
                    || (!(source instanceof Plan.Stream) || inquiry.plan.isIdle(source))
                        && isInherited(source));
  }

  private boolean isUneven(Plan node, PerNode rows) {
    return rows.isSkewed()
        && inquiry.isLarge(rows.total())
        && !inquiry.counts.isReplicated(node)
        && !inquiry.counts.isCutShort(node);
  }

  private void report(Plan node, PerNode rows, String verb, String remedy) {
    inquiry.report(
        Finding.Kind.SKEW,
        node,
        String.format(
            Locale.ROOT,
            "%s %s %d of %d rows, %.1f times the mean",
            inquiry.plan.nodeName(rows.busiest()),
            verb,
            rows.max(),
            rows.total(),
            (double) rows.max() / rows.mean()),
        remedy);
  }

  /// A hash of the first column that is nearly a key, if there is one.
  private Distribution evenDistribution(TableDefinition table) {
    double rows = (double) inquiry.statistics.rowCount(table);
    for (int ordinal = 0; ordinal < table.columns().size(); ordinal++) {
      Distribution hash = new Distribution.Hash(List.of(ordinal));
      if (table.columns().get(ordinal).type().kind() != TypeKind.JSON
          && !hash.equals(table.distribution())
          && inquiry.statistics.column(table, ordinal).distinctCount() >= NEARLY_UNIQUE * rows) {
        return hash;
      }
    }
    return new Distribution.RoundRobin();
  }
}
