package io.sluice.plan.explain;

import io.sluice.plan.Comparison;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.IndexLookup;
import io.sluice.plan.JoinRouting;
import io.sluice.plan.Plan;
import io.sluice.plan.Quoting;
import io.sluice.plan.Routing;
import io.sluice.plan.Site;
import io.sluice.plan.WindowKeys;
import io.sluice.plan.catalog.FileSet;
import io.sluice.plan.explain.Entry.Heading;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/// The words for each operator. A filter right above a scan is described as that scan.
final class OperatorLabels {
  static final String NODES = "Node/s";
  static final String SKEW_SOURCE = "Skew Join Optimized by";

  private final ObservedPlan plan;
  private final ExprPrinter printer;

  OperatorLabels(ObservedPlan plan) {
    this.plan = plan;
    printer = plan.printer();
  }

  Heading heading(Plan node) {
    return switch (node) {
      case Plan.Filter(Plan.Scan scan, _) -> heading(scan);
      case Plan.Scan scan -> scanHeading(scan);
      case Plan.Series _ -> on("Function Scan", "Function Name", "generate_series");
      case Plan.Values values ->
          Heading.of(
              values.output().isEmpty() || values.rows().isEmpty() ? "Result" : "Values Scan");
      case Plan.CteScan scan -> on("CTE Scan", "CTE Name", scan.name());
      case Plan.With with ->
          new Heading("CTE", " " + Quoting.name(with.name()), Map.of("CTE Name", with.name()));
      case Plan.Filter _ -> Heading.of("Filter");
      case Plan.Project _ -> Heading.of("Project");
      case Plan.Join join -> Heading.of(joinType(join));
      case Plan.Aggregate aggregate -> Heading.of(aggregateType(aggregate));
      case Plan.Sort sort -> Heading.of(sort.limit() == Plan.UNLIMITED ? "Sort" : "Top-N Sort");
      case Plan.Limit _ -> Heading.of("Limit");
      case Plan.RowNumber _ -> Heading.of("Row Number");
      case Plan.GroupingSets _ -> Heading.of("Grouping Sets");
      case Plan.Window _ -> Heading.of("Window");
      case Plan.Expand _ -> Heading.of("Project Set");
      case Plan.Recursive recursive -> on("Recursive Union", "CTE Name", recursive.name());
      case Plan.WorkScan scan -> on("Work Table Scan", "CTE Name", scan.name());
      case Plan.Delete delete -> on("Delete", "Relation Name", delete.table().name());
      case Plan.UnionAll _ -> Heading.of("Append");
      case Plan.Share _ -> Heading.of("Own Share");
      case Plan.Stream stream -> Heading.of("Streaming (type: " + plan.streamType(stream) + ")");
      case Plan.Insert insert -> on("Insert", "Relation Name", insert.table().name());
      case Plan.Export export ->
          new Heading(
              "Copy",
              " to " + ExprPrinter.quoted(export.target().path()),
              Map.of("File", export.target().path()));
      case Plan.Output _ -> Heading.of("Output");
    };
  }

  Map<String, Object> facts(Plan node) {
    Map<String, Object> facts = new LinkedHashMap<>();
    switch (node) {
      case Plan.Filter(Plan.Scan scan, Expr predicate) -> {
        facts.put("Filter", ExprPrinter.UNQUALIFIED.print(predicate));
        facts.putAll(facts(scan));
      }
      case Plan.Scan scan when plan.isPruned(scan) ->
          facts.put(NODES, plan.nameOf(plan.nodesOf(scan)));
      case Plan.Filter filter -> facts.put("Filter", printer.print(filter.predicate()));
      case Plan.Project project ->
          putAll(
              facts,
              "Compute",
              project.assignments().stream()
                  .filter(assignment -> !(assignment.value() instanceof Expr.ColumnRef))
                  .toList(),
              printer::print);
      case Plan.Join join -> {
        if (!join.keys().isEmpty()) {
          facts.put(
              "Hash Cond",
              printer.print(Exprs.and(join.keys().stream().map(OperatorLabels::test).toList())));
        }
        if (!join.residual().equals(Expr.TRUE)) {
          facts.put("Join Filter", printer.print(join.residual()));
        }
        for (Plan input : join.inputs()) {
          if (!plan.hasRun()
              && input instanceof Plan.Stream(_, _, JoinRouting routing)
              && routing.plannedSkew() != null) {
            facts.putIfAbsent(SKEW_SOURCE, routing.plannedSkew().label());
          }
        }
      }
      case Plan.Aggregate aggregate -> putAll(facts, "Group Key", aggregate.keys(), printer::print);
      case Plan.Sort sort -> {
        putAll(facts, "Sort Key", sort.keys(), printer::print);
        putUnless(facts, "Limit", sort.limit(), Plan.UNLIMITED);
      }
      case Plan.Window window -> {
        putAll(facts, "Functions", window.calls(), call -> call.function().name());
        putAll(facts, "Partition Key", WindowKeys.partition(window), printer::print);
        putAll(facts, "Sort Key", window.order(), printer::print);
      }
      case Plan.Expand expand ->
          putAll(facts, "Functions", expand.calls(), call -> call.function().name());
      case Plan.Limit limit -> {
        putUnless(facts, "Count", limit.count(), Plan.UNLIMITED);
        putUnless(facts, "Offset", limit.offset(), 0);
      }
      case Plan.Share share -> putAll(facts, "Distribute Key", share.keys(), printer::print);
      case Plan.Stream stream -> addStreamFacts(stream, facts);
      case Plan.Leaf _,
          Plan.With _,
          Plan.RowNumber _,
          Plan.UnionAll _,
          Plan.GroupingSets _,
          Plan.Recursive _,
          Plan.Write _,
          Plan.Export _,
          Plan.Output _ -> {}
    }
    return facts;
  }

  private void addStreamFacts(Plan.Stream stream, Map<String, Object> facts) {
    if (stream.routing() instanceof Routing.Gather || stream.senders() != Site.ALL_NODES) {
      facts.put(NODES, plan.nameOf(stream.senders()));
    }
    if (plan.site(stream) == Site.ONE_NODE) {
      facts.put("Consumer", plan.nameOf(Site.ONE_NODE));
    }
    switch (stream.routing()) {
      case Routing.Gather(var keys) -> putAll(facts, "Merge Sort Key", keys, printer::print);
      case Routing.Range(var keys) -> putAll(facts, "Distribute Key", keys, printer::print);
      case JoinRouting _ when !plan.streamType(stream).matches("PART.*|REDISTRIBUTE") -> {}
      default -> putAll(facts, "Distribute Key", stream.routing().reads(), printer::print);
    }
  }

  private static Expr test(Plan.JoinKey key) {
    return new Expr.Compare(
        key.nullsEqual() ? Comparison.NOT_DISTINCT : Comparison.EQUAL,
        key.left().ref(),
        key.right().ref());
  }

  private static Heading on(String type, String label, String name) {
    return new Heading(type, " on " + Quoting.name(name), Map.of(label, name));
  }

  private Heading scanHeading(Plan.Scan scan) {
    String name = scan.relation().name();
    Map<String, String> names = new LinkedHashMap<>();
    names.put("Relation Name", name);
    names.put("Alias", scan.alias());
    String alias = scan.alias().equals(name) ? "" : " " + Quoting.name(scan.alias());
    if (scan.relation() instanceof FileSet files) {
      String type =
          switch (files.format()) {
            case CSV -> "CSV Scan";
            case JSON -> "JSON Scan";
            case ARROW -> "Arrow Scan";
            case XLSX -> "Workbook Scan";
            case PARQUET -> "Parquet Scan";
          };
      return new Heading(type, " on " + ExprPrinter.quoted(name) + alias, names);
    }
    IndexLookup lookup = plan.placed().lookups().get(plan.indexOf(scan));
    if (lookup != null) {
      names.put("Index Name", lookup.index().name());
      return new Heading(
          "Index Scan",
          " using " + Quoting.name(lookup.index().name()) + " on " + Quoting.name(name) + alias,
          names);
    }
    return new Heading("Seq Scan", " on " + Quoting.name(name) + alias, names);
  }

  private static String joinType(Plan.Join join) {
    String kind =
        switch (join.kind()) {
          case INNER -> "";
          case LEFT -> " Left";
          case RIGHT -> " Right";
          case FULL -> " Full";
          case SEMI -> " Semi";
          case ANTI -> " Anti";
          case RIGHT_SEMI -> " Right Semi";
          case RIGHT_ANTI -> " Right Anti";
          case SINGLE -> " Single";
          case MARK -> " Mark";
          case NULL_AWARE_MARK -> " Null-Aware Mark";
          case NULL_AWARE_ANTI -> " Null-Aware Anti";
        };
    if (!join.keys().isEmpty()) {
      return "Hash" + kind + " Join";
    }
    return kind.isEmpty() ? "Nested Loop" : "Nested Loop" + kind + " Join";
  }

  private static String aggregateType(Plan.Aggregate aggregate) {
    String method = aggregate.keys().isEmpty() ? "Aggregate" : "Hash Aggregate";
    return switch (aggregate.phase()) {
      case SINGLE -> method;
      case PARTIAL -> method + " (partial)";
      case FINAL -> method + " (final)";
    };
  }

  static String plannedType(Plan.Stream stream) {
    return switch (stream.routing()) {
      case Routing.Gather _ -> "GATHER";
      case Routing.Redistribute _ -> "REDISTRIBUTE";
      case Routing.Broadcast _ -> "BROADCAST";
      case Routing.RoundRobin _ -> "ROUNDROBIN";
      case Routing.Range _ -> "RANGE REDISTRIBUTE";
      case Routing.NullsStay _ -> "PART REDISTRIBUTE PART LOCAL";
      case Routing.NullAware _ -> "PART REDISTRIBUTE PART BROADCAST";
      case JoinRouting routing -> routing.label();
    };
  }

  private static <T> void putAll(
      Map<String, Object> facts, String label, List<T> items, Function<T, String> print) {
    if (!items.isEmpty()) {
      facts.put(label, items.stream().map(print).toList());
    }
  }

  private static void putUnless(Map<String, Object> facts, String label, long value, long usual) {
    if (value != usual) {
      facts.put(label, value);
    }
  }
}
