package io.sluice.exec.query;

import static java.util.Objects.requireNonNull;

import io.sluice.data.vector.Chunk;
import io.sluice.exec.expr.ProjectOperator;
import io.sluice.exec.pipeline.Outlet;
import io.sluice.exec.spi.ColumnCutoff;
import io.sluice.exec.spi.MorselSource;
import io.sluice.exec.spi.Sink;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.NeededColumns;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.plan.Site;
import io.sluice.plan.function.SequenceCalls;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/// Cuts the parts of a plan that run on this node into pipelines.
///
/// Each node of the plan becomes a [Flow] with exactly its [NeededColumns]. An operator that needs
/// all its input ends that flow, and starts another.
final class PipelineBuilder {
  private final QueryGraph graph;
  private final StreamWiring streams;
  private final Given given;
  private final RuntimeFilters filters;
  private final ScanWiring scans;
  private final WriteWiring writes;
  private final IdentityHashMap<Plan, Expr> filtersAbove = new IdentityHashMap<>();
  private final IdentityHashMap<Plan, ColumnCutoff> cutoffs = new IdentityHashMap<>();
  private final Map<Integer, SharedCte> ctes = new LinkedHashMap<>();

  PipelineBuilder(QueryGraph graph, StreamWiring streams, Given given) {
    this.given = given;
    this.graph = graph;
    this.streams = streams;
    filters = new RuntimeFilters(graph, streams.joins());
    scans = new ScanWiring(graph);
    writes = new WriteWiring(graph);
  }

  void build() {
    Site site = Plans.rootSite(graph.root, graph.services.shards().nodeCount());
    if (graph.settings.tuning().runtimeFilter()) {
      filters.plan(graph.root, site);
    }
    if (graph.runsHere(site)) {
      flow(graph.root, site);
    } else {
      passOver(graph.root, site);
    }
    makePipelines();
  }

  /// Builds one round of a recursion.
  void buildInto(Sink sink, Plan step, List<Column> columns) {
    flow(step, Site.COORDINATOR)
        .select(columns)
        .decompressed()
        .endAt(Outlet.of(sink), Intake.UNORDERED, Route.Ending.ACCEPTS_PUSH);
    makePipelines();
  }

  private void makePipelines() {
    // A CTE's producer may consume an earlier CTE, and must know by then what it has to wait for.
    List.copyOf(ctes.values()).reversed().forEach(SharedCte::chooseModes);
    graph.makePipelines();
  }

  /// Looks through a part that runs elsewhere for parts that run here.
  private void passOver(Plan node, Site site) {
    switch (node) {
      case Plan.Stream stream -> buildSenders(stream, site);
      case Plan.With with -> {
        buildDefinition(with);
        passOver(with.body(), site);
      }
      default -> node.inputs().forEach(input -> passOver(input, site));
    }
  }

  Flow flow(Plan node, Site site) {
    graph.place(node, site);
    StoredRows ready = given.rows().get(node);
    if (ready != null && !(node instanceof Plan.WorkScan)) {
      return new Flow(graph.add(Route.of(ready::source)), graph.needed.of(node));
    }
    Flow flow =
        switch (node) {
          case Plan.Scan scan -> scan(scan, Expr.TRUE, graph.needed.of(scan));
          case Plan.Series series -> leaf(series, () -> new SeriesSource(series));
          case Plan.Values values -> values(values);
          case Plan.CteScan scan -> requireNonNull(ctes.get(scan.cteId())).newConsumer(scan);
          case Plan.Filter filter -> filter(filter, site);
          case Plan.Project project -> project(project, site);
          case Plan.Join join ->
              new JoinWiring(graph, this, streams.joins(), filters, given).flow(join, site);
          case Plan.Aggregate aggregate ->
              new AggregateWiring(graph)
                  .flow(aggregate, input(aggregate, site), cutoffs.get(aggregate));
          case Plan.Sort sort -> {
            SortWiring wiring = new SortWiring(graph, sort);
            wiring.pushCutoff(cutoffs::put);
            yield wiring.flow(input(sort, site));
          }
          case Plan.Limit limit -> new SequenceWiring(graph).limit(limit, input(limit, site));
          case Plan.RowNumber rowNumber ->
              new SequenceWiring(graph).rowNumber(rowNumber, input(rowNumber, site));
          case Plan.Share share -> new ShareWiring(graph).flow(share, flow(share.input(), site));
          case Plan.Window window ->
              WindowWiring.flow(
                  graph,
                  window,
                  site,
                  filtersAbove.getOrDefault(window, Expr.TRUE),
                  input(window, site));
          case Plan.Expand expand -> ExpandWiring.flow(graph, expand, input(expand, site));
          case Plan.GroupingSets _ ->
              throw new IllegalArgumentException("the plan is not optimized");
          case Plan.Delete delete -> new DeleteWiring(graph).flow(delete, input(delete, site));
          case Plan.WorkScan scan -> leaf(scan, requireNonNull(ready)::source);
          case Plan.Recursive recursive ->
              new RecursionWiring(graph, recursive, part -> flow(part, site), given).flow();
          case Plan.UnionAll union -> union(union, site);
          case Plan.With with -> {
            buildDefinition(with);
            yield flow(with.body(), site);
          }
          case Plan.Stream stream -> {
            buildSenders(stream, site);
            yield streams.receive(stream);
          }
          case Plan.Insert insert -> writes.insert(insert, input(insert, site));
          case Plan.Export export -> writes.export(export, input(export, site));
          case Plan.Output output -> writes.output(output, input(output, site));
        };
    flow = ClaimAssertion.added(graph, node, flow);
    return graph.profiler().counted(node, filters.tested(node, flow)).select(graph.needed.of(node));
  }

  private Flow input(Plan.Unary node, Site site) {
    return flow(node.input(), site);
  }

  private Flow leaf(Plan.Leaf node, Supplier<MorselSource> source) {
    Route route = graph.add(Route.of(source));
    route.leaf = node;
    return new Flow(route, node.output());
  }

  /// One task takes the values of sequences in the order of the rows.
  private Flow values(Plan.Values values) {
    Flow flow = leaf(values, () -> new ValuesSource(values));
    if (values.rows().size() > Chunk.MAX_ROWS
        && values.rows().stream().flatMap(List::stream).anyMatch(SequenceCalls::occurIn)) {
      flow.routes().getFirst().maxTasks = 1;
    }
    return flow;
  }

  private Flow scan(Plan.Scan scan, Expr predicate, List<Column> output) {
    return filters.scanned(
        scan,
        keys ->
            scans.flow(
                scan,
                predicate,
                output,
                Stream.concat(
                        keys.stream(), Stream.ofNullable(cutoffs.get(scan)).map(KeyFilter::of))
                    .toList()));
  }

  private Flow filter(Plan.Filter filter, Site site) {
    List<Column> output = graph.needed.of(filter);
    if (filter.input() instanceof Plan.Scan scan) {
      return scan(scan, filter.predicate(), output);
    }
    filtersAbove.put(filter.input(), filter.predicate());
    return flow(filter.input(), site).filtered(filter.predicate(), output, graph.workers);
  }

  private Flow project(Plan.Project project, Site site) {
    Flow input = flow(project.input(), site);
    if (!SequenceCalls.in(project).isEmpty()) {
      return new SequenceCallWiring(graph).project(project, input);
    }
    List<Column> output = graph.needed.of(project);
    List<Expr> values = NeededColumns.values(project, output);
    if (values.stream().allMatch(Expr.ColumnRef.class::isInstance)) {
      return input
          .select(values.stream().map(value -> ((Expr.ColumnRef) value).column()).toList())
          .renamed(output);
    }
    return input.through(new ProjectOperator(values, input.columns(), graph.workers), output);
  }

  private Flow union(Plan.UnionAll union, Site site) {
    List<Column> output = graph.needed.of(union);
    List<Route> routes = new ArrayList<>();
    for (int i = 0; i < union.inputs().size(); i++) {
      List<Column> sources = union.sources().get(i);
      routes.addAll(
          flow(union.inputs().get(i), site)
              .select(NeededColumns.sourcesOf(output, union.output(), sources))
              .routes());
    }
    return new Flow(routes, output);
  }

  private void buildDefinition(Plan.With with) {
    if (!graph.runsHere(with.site())) {
      passOver(with.definition(), with.site());
      return;
    }
    Flow rows = flow(with.definition(), with.site());
    // An insert that returns nothing has no rows to share.
    if (!rows.routes().isEmpty()) {
      ctes.put(with.cteId(), new SharedCte(graph, with, rows));
    }
  }

  private void buildSenders(Plan.Stream stream, Site receivers) {
    if (graph.runsHere(stream.senders())) {
      streams.send(stream, input(stream, stream.senders()), receivers);
    } else {
      passOver(stream.input(), stream.senders());
    }
  }
}
