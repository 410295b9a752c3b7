package io.sluice.planner.rewrite;

import io.sluice.plan.AggregateCall;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.Plan;
import io.sluice.plan.SortKey;
import io.sluice.planner.tree.AggregateCalls;
import io.sluice.planner.tree.Nodes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// Computes what a sort with a limit only carries along after the sort, for the few rows that it
/// keeps. That includes the division of an exact average.
///
///     Sort(Project(x), limit 10)  =>  Project(Sort(x, limit 10))
public record DelayResults(AggregateCalls calls) {
  private static final long MAX_LIMIT = 10_000;

  public Plan apply(Plan plan) {
    return Nodes.rewriteUp(
        plan,
        node -> node instanceof Plan.Sort sort && sort.limit() <= MAX_LIMIT ? delay(sort) : node);
  }

  private Plan delay(Plan.Sort sort) {
    return switch (sort.input()) {
      case Plan.Project project when canRise(project) -> delayProject(sort, project);
      case Plan.Aggregate aggregate when !aggregate.keys().isEmpty() ->
          delayAverages(sort, aggregate);
      default -> sort;
    };
  }

  private Plan delayProject(Plan.Sort sort, Plan.Project project) {
    List<SortKey> keys = new ArrayList<>();
    for (SortKey key : sort.keys()) {
      Expr value = project.assignments().get(project.output().indexOf(key.column())).value();
      if (!(value instanceof Expr.ColumnRef(Column source))) {
        return sort;
      }
      keys.add(new SortKey(source, key.descending(), key.nullsFirst()));
    }
    Plan sorted = delay(new Plan.Sort(project.input(), keys, sort.limit()));
    boolean gains =
        !(sorted instanceof Plan.Sort)
            || Nodes.exprs(project).stream().anyMatch(value -> !(value instanceof Expr.ColumnRef));
    return gains ? new Plan.Project(sorted, project.assignments()) : sort;
  }

  private Plan delayAverages(Plan.Sort sort, Plan.Aggregate aggregate) {
    List<Column> keys = Nodes.map(sort.keys(), SortKey::column);
    List<AggregateCall> averages =
        aggregate.calls().stream()
            .filter(call -> AggregateCalls.isExactAverage(call) && !keys.contains(call.output()))
            .toList();
    AggregateCalls.Parts parts = averages.isEmpty() ? null : calls.inParts(averages).orElse(null);
    if (parts == null) {
      return sort;
    }
    List<AggregateCall> kept = new ArrayList<>(aggregate.calls());
    kept.removeAll(averages);
    kept.addAll(parts.calls());
    Plan groups = new Plan.Aggregate(aggregate.input(), aggregate.keys(), kept, aggregate.phase());
    Map<Column, Expr> quotients = new HashMap<>();
    parts.results().forEach(result -> quotients.put(result.column(), result.value()));
    return new Plan.Project(
        new Plan.Sort(groups, sort.keys(), sort.limit()),
        Nodes.map(
            sort.output(),
            column -> new Plan.Assignment(column, quotients.getOrDefault(column, column.ref()))));
  }

  /// The sort would have to decode and carry a text that only an expression reads.
  private static boolean canRise(Plan.Project project) {
    List<Expr> values = Nodes.exprs(project);
    return values.stream().noneMatch(Exprs::isVolatile)
        && Nodes.reads(project).stream()
            .allMatch(column -> column.type().lanes() > 0 || values.contains(column.ref()));
  }
}
