package io.sluice.server.web;

import io.sluice.engine.activity.TableSpread;
import io.sluice.plan.Quoting;
import io.sluice.plan.catalog.Distribution;
import io.sluice.plan.catalog.NodeShare;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.plan.explain.Units;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.stream.Collectors;

/// Shows how evenly each table lies on the data nodes.
final class TablesPage {
  private static final int MAX_TABLES = 200;
  private static final double SKEWED_RATIO = 1.5;

  /// A smaller table is read at once wherever it lies.
  private static final long MIN_SKEWED_ROWS = 10_000;

  private static final int BAR_PITCH = 10;

  private record Summary(TableSpread spread, LongSummaryStatistics rows, long bytes) {
    static Summary of(TableSpread spread) {
      Collection<NodeShare> shares = spread.shares().values();
      return new Summary(
          spread,
          shares.stream().mapToLong(NodeShare::rowCount).summaryStatistics(),
          shares.stream().mapToLong(NodeShare::bytes).sum());
    }

    double excessRows() {
      return (double) rows.getMax() - rows.getAverage();
    }

    boolean isHot(long rowCount) {
      return rows.getSum() >= MIN_SKEWED_ROWS
          && (double) rowCount >= SKEWED_RATIO * rows.getAverage();
    }

    boolean isSkewed() {
      return isHot(rows.getMax());
    }

    String name() {
      return Quoting.name(spread.table().schema()) + "." + Quoting.name(spread.table().name());
    }
  }

  private TablesPage() {}

  static Html of(List<TableSpread> tables) {
    List<Summary> all =
        tables.stream()
            .map(Summary::of)
            .sorted(
                Comparator.comparing(Summary::isSkewed)
                    .thenComparingDouble(Summary::excessRows)
                    .reversed()
                    .thenComparing(Summary::name))
            .toList();
    return Html.of(
        """
        <h1>Tables</h1>
        <p class="faint">A scan is as slow as the fullest node. Skew is its rows over the mean, and the worst tables come first.</p>
        <div class="tiles">%s%s%s</div>
        %s""",
        Html.tile(
            Units.count(all.size()),
            all.size() > MAX_TABLES ? "tables, of which " + MAX_TABLES + " are shown" : "tables"),
        Html.tile(all.stream().filter(Summary::isSkewed).count(), "skewed"),
        Html.tile(Units.bytes(all.stream().mapToLong(Summary::bytes).sum()), "in all"),
        Html.table(
            "Table, Distribution, #Rows, #Size, #Skew, Rows on each node",
            all.stream().limit(MAX_TABLES).map(TablesPage::row).toList(),
            "There are none that you may read."));
  }

  private static Html row(Summary summary) {
    TableDefinition table = summary.spread().table();
    LongSummaryStatistics rows = summary.rows();
    String skew =
        rows.getSum() == 0
            ? "–"
            : String.format(Locale.ROOT, "%.2f", (double) rows.getMax() / rows.getAverage());
    return Html.of(
        "<tr><td class=\"name\"><b>%s</b></td><td class=\"name\">%s</td>%s%s%s<td>%s</td></tr>",
        summary.name(),
        distribution(table),
        Html.number(
            Units.count(
                table.distribution() instanceof Distribution.Replication
                    ? rows.getMax()
                    : rows.getSum())),
        Html.number(Units.bytes(summary.bytes())),
        Html.number(summary.isSkewed() ? Html.of("%s %s", Html.badge("skewed"), skew) : skew),
        bars(summary));
  }

  private static String distribution(TableDefinition table) {
    return switch (table.distribution()) {
      case Distribution.RoundRobin() -> "round robin";
      case Distribution.Replication() -> "replicated";
      case Distribution.Hash(var ordinals) ->
          ordinals.stream()
              .map(table.columnNames()::get)
              .map(Quoting::name)
              .collect(Collectors.joining(", ", "hash (", ")"));
    };
  }

  private static Html bars(Summary summary) {
    List<Html> bars = new ArrayList<>();
    summary
        .spread()
        .shares()
        .forEach(
            (node, share) -> {
              // An empty node keeps a stub, to be seen and pointed at.
              long height =
                  Math.max(100 * share.rowCount() / Math.max(summary.rows().getMax(), 1), 4);
              bars.add(
                  Html.of(
                      "<rect class=\"%s\" x=\"%s\" y=\"%s\" width=\"%s\" height=\"%s\"><title>%s: %s rows, %s</title></rect>",
                      summary.isHot(share.rowCount()) ? "hot" : "",
                      BAR_PITCH * bars.size(),
                      100 - height,
                      BAR_PITCH - 1,
                      height,
                      node,
                      Units.count(share.rowCount()),
                      Units.bytes(share.bytes())));
            });
    return Html.of(
        "<svg viewBox=\"0 0 %s 100\" preserveAspectRatio=\"none\">%s</svg>",
        BAR_PITCH * bars.size(), Html.join(bars.stream()));
  }
}
