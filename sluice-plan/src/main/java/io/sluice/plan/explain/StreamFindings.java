package io.sluice.plan.explain;

import io.sluice.plan.JoinKind;
import io.sluice.plan.Plan;
import io.sluice.plan.Site;
import io.sluice.plan.catalog.Distribution;
import io.sluice.plan.catalog.TableDefinition;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Finds large streams that another distribution or a hint would make smaller, or remove.
record StreamFindings(Inquiry inquiry) {
  void check(Plan.Stream stream) {
    if (inquiry.plan.counter(stream, ObservedPlan.BYTES_SENT) == 0
        || inquiry.hasFinding(stream, Finding.Kind.SKEW)) {
      return;
    }
    if (inquiry.plan.site(stream) != Site.ALL_NODES) {
      checkLoneWindow(stream);
    } else if (inquiry.plan.streamType(stream).equals("BROADCAST")) {
      checkBroadcast(stream);
    }
    TableRead read = betterKey(stream);
    if (read != null && carriesMostOf(stream, read.table())) {
      inquiry.report(
          Finding.Kind.LARGE_REDISTRIBUTE,
          stream,
          "%d rows are sent straight off the table".formatted(inquiry.counts.of(stream)),
          TableRead.alter(read.table(), new Distribution.Hash(read.ordinals())));
    }
  }

  /// The distribution that would spare a table's rows a large stream.
  @Nullable Distribution betterFor(Plan.Scan scan) {
    for (Plan above = scan; above != null; above = inquiry.plan.parent(above)) {
      if (above instanceof Plan.Stream stream && !inquiry.plan.isIdle(stream)) {
        TableRead read = betterKey(stream);
        return read == null ? null : new Distribution.Hash(read.ordinals());
      }
    }
    return null;
  }

  /// The table and columns of a large, even stream that hashing the table on them would remove.
  private @Nullable TableRead betterKey(Plan.Stream stream) {
    Plan consumer = inquiry.consumerOf(stream);
    PerNode received = inquiry.plan.rows(stream);
    if (!inquiry.plan.streamType(stream).equals("REDISTRIBUTE")
        || consumer instanceof Plan.Write
        || !inquiry.isLarge(received.total())
        || received.isSkewed()
        || inquiry.counts.isCutShort(stream)
        || consumer != null && inquiry.hasFinding(consumer, Finding.Kind.CAST_ON_KEY)) {
      return null;
    }
    TableRead read = TableRead.of(stream.input(), stream.routing().reads());
    return read != null
            && isOnlyRead(read)
            && Set.copyOf(read.ordinals()).size() == read.columns().size()
        ? read
        : null;
  }

  /// A stream of a small part of a table is no reason to move the whole.
  private boolean carriesMostOf(Plan.Stream stream, TableDefinition table) {
    return 2 * inquiry.counts.of(stream) > inquiry.statistics.rowCount(table);
  }

  /// Another read of the table may depend on where its rows are now.
  private boolean isOnlyRead(TableRead read) {
    return inquiry.all(Plan.Scan.class).stream()
        .noneMatch(scan -> scan != read.scan() && scan.relation().equals(read.table()));
  }

  private void checkBroadcast(Plan.Stream stream) {
    long rows = inquiry.counts.of(stream);
    if (inquiry.isLarge(rows)
        && inquiry.consumerOf(stream) instanceof Plan.Join join
        && !inquiry.wasMisled(join)
        && !inquiry.hasFinding(join, Finding.Kind.CARTESIAN_PRODUCT, Finding.Kind.NESTED_LOOP)) {
      String remedy = broadcastRemedy(stream, join, rows);
      if (remedy != null) {
        inquiry.report(
            Finding.Kind.LARGE_BROADCAST,
            stream,
            "each of %d nodes receives %d rows".formatted(inquiry.tuning.nodeCount(), rows),
            remedy);
      }
    }
  }

  /// Null if the broadcast is the cheapest way, and no table could be kept on every node instead.
  private @Nullable String broadcastRemedy(Plan.Stream stream, Plan.Join join, long rows) {
    Plan other = inquiry.otherInput(join, stream);
    double bytes = (double) rows * inquiry.estimate(stream).rowBytes();
    double otherBytes = (double) inquiry.counts.of(other) * inquiry.estimate(other).rowBytes();
    boolean canRedistribute = !join.keys().isEmpty() && join.kind() != JoinKind.NULL_AWARE_MARK;
    String hint = inquiry.hint("no broadcast", stream, "");
    if (canRedistribute && bytes * (inquiry.tuning.nodeCount() - 1) > otherBytes && hint != null) {
      return hint;
    }
    TableRead read = TableRead.of(stream.input(), List.of());
    return read != null && isOnlyRead(read) && carriesMostOf(stream, read.table())
        ? TableRead.alter(read.table(), new Distribution.Replication())
        : null;
  }

  private void checkLoneWindow(Plan.Stream stream) {
    long rows = inquiry.counts.of(stream);
    if (inquiry.isLarge(rows)
        && inquiry.plan.placed().reason() == null
        && inquiry.consumerOf(stream) instanceof Plan.Window window
        && window.partition().isEmpty()) {
      inquiry.report(
          Finding.Kind.SKEW,
          stream,
          "one node receives all %d rows of a window".formatted(rows),
          inquiry.tuning.rangedWindow()
              ? "give the window a PARTITION BY, if that is the answer you want"
              : "SET enable_ranged_window = on;");
    }
  }
}
