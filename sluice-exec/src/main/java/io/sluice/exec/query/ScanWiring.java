package io.sluice.exec.query;

import io.sluice.exec.expr.ScanFilters;
import io.sluice.exec.pipeline.MorselFeed;
import io.sluice.exec.pipeline.Source;
import io.sluice.exec.spi.ColumnFilter;
import io.sluice.exec.spi.MorselSource;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.Plan;
import io.sluice.plan.catalog.TableDefinition;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/// Builds scans, with their predicates and the key filters of the joins above them pushed in.
final class ScanWiring {
  private final QueryGraph graph;

  ScanWiring(QueryGraph graph) {
    this.graph = graph;
  }

  Flow flow(Plan.Scan scan, Expr predicate, List<Column> output, List<KeyFilter> keyFilters) {
    boolean isTable = scan.relation() instanceof TableDefinition;
    // Storage has no block of ids to test.
    Predicate<Column> isStored = column -> ordinal(scan, column) >= 0;
    ScanFilters split =
        Exprs.columns(predicate).stream().allMatch(isStored)
            ? ScanFilters.split(predicate, scan, graph.workers)
            : new ScanFilters(List.of(), predicate);
    Expr residual = isTable ? split.residual() : predicate;
    Set<Column> read = new LinkedHashSet<>(output);
    read.addAll(Exprs.columns(residual));
    List<Integer> ordinals = read.stream().map(column -> ordinal(scan, column)).toList();
    List<KeyFilter> applied =
        KeyFilter.on(keyFilters, scan.output().stream().filter(isStored).toList());

    int operator = graph.operator(scan);
    Supplier<MorselSource> morsels =
        () -> {
          List<ColumnFilter> filters = new ArrayList<>(split.pushed());
          for (KeyFilter key : applied) {
            filters.addAll(key.forOrdinal().apply(ordinal(scan, key.column())));
          }
          return graph.services.scan(operator, scan.relation(), ordinals, filters, graph.workers);
        };
    MorselFeed.Lanes lanes = graph.services.lanes(operator);
    Function<Route, Source> feed =
        !isTable && scan.relation().isOnDataNodes()
            ? _ -> new ShareWiring(graph).ownTurns(new MorselFeed(morsels, null))
            : _ ->
                new MorselFeed(morsels, lanes)
                    .backwardsIf(isTable && applied.stream().anyMatch(KeyFilter::favoursLastRows));
    Route route = graph.add(new Route(lanes == null ? 1 : lanes.count(), feed));

    route.leaf = scan;
    Flow flow = new Flow(route, List.copyOf(read));
    return residual.equals(Expr.TRUE) ? flow : flow.filtered(residual, output, graph.workers);
  }

  private static int ordinal(Plan.Scan scan, Column column) {
    return scan.ordinals().get(scan.output().indexOf(column));
  }
}
