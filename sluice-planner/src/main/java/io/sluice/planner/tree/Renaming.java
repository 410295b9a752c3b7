package io.sluice.planner.tree;

import io.sluice.plan.AggregateCall;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.Frame;
import io.sluice.plan.Ids;
import io.sluice.plan.Plan;
import io.sluice.plan.SetCall;
import io.sluice.plan.SortKey;
import io.sluice.plan.WindowCall;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Gives columns and CTEs other identities, wherever they are defined or used.
public final class Renaming {
  private final Map<Column, Column> columns;
  private final Map<Integer, Integer> ctes;

  public Renaming(Map<Column, Column> columns, Map<Integer, Integer> ctes) {
    this.columns = columns;
    this.ctes = ctes;
  }

  /// Renames all that the plan defines, so that the result can stand beside it.
  public static Renaming fresh(Plan plan, Ids ids) {
    Map<Column, Column> columns = new HashMap<>();
    Map<Integer, Integer> ctes = new HashMap<>();
    for (Plan node : Subqueries.allNodes(plan)) {
      Nodes.defined(node).forEach(old -> columns.put(old, ids.newColumn(old.name(), old.type())));
      if (node instanceof Plan.With with) {
        ctes.put(with.cteId(), ids.newCteId());
      } else if (node instanceof Plan.Recursive recursive) {
        ctes.put(recursive.cteId(), ids.newCteId());
      }
    }
    ids.hints().copy(columns);
    return new Renaming(columns, ctes);
  }

  public Plan apply(Plan plan) {
    return Subqueries.rewriteUp(plan, this::applyToNode);
  }

  /// Leaves the node's inputs and subqueries alone.
  public Plan applyToNode(Plan node) {
    return renameFields(Nodes.mapExprs(node, this::apply));
  }

  public Column apply(Column column) {
    return columns.getOrDefault(column, column);
  }

  public AggregateCall apply(AggregateCall call) {
    return new AggregateCall(
        apply(call.output()),
        call.function(),
        all(call.arguments()),
        call.distinct(),
        orNull(call.filter()),
        sortKeys(call.order()),
        all(call.states()),
        call.position());
  }

  public Expr apply(Expr expr) {
    return expr instanceof Expr.ColumnRef(var column)
        ? apply(column).ref()
        : Exprs.mapChildren(expr, this::apply);
  }

  private Plan renameFields(Plan node) {
    return switch (node) {
      case Plan.Scan(var relation, var alias, var output, var ordinals) ->
          new Plan.Scan(relation, alias, all(output), ordinals);
      case Plan.Series(var column, var start, var stop, var step) ->
          new Plan.Series(apply(column), start, stop, step);
      case Plan.Values(var output, var rows) -> new Plan.Values(all(output), rows);
      case Plan.CteScan(var id, var name, var output, var sources) ->
          new Plan.CteScan(ctes.getOrDefault(id, id), name, all(output), all(sources));
      case Plan.Project(var input, var assignments) ->
          new Plan.Project(input, renameAssignments(assignments));
      case Plan.Join(var kind, var left, var right, var keys, var residual, var mark) ->
          new Plan.Join(
              kind,
              left,
              right,
              Nodes.map(
                  keys, k -> new Plan.JoinKey(apply(k.left()), apply(k.right()), k.nullsEqual())),
              residual,
              orNull(mark));
      case Plan.Aggregate(var input, var keys, var calls, var phase) ->
          new Plan.Aggregate(input, distinct(keys), Nodes.map(calls, this::apply), phase);
      case Plan.Sort(var input, var keys, var limit) -> new Plan.Sort(input, sortKeys(keys), limit);
      case Plan.GroupingSets(var input, var keys, var grouped, var sets, var index, var calls) ->
          new Plan.GroupingSets(
              input, all(keys), all(grouped), sets, apply(index), Nodes.map(calls, this::apply));
      case Plan.Window(var input, var partition, var order, var sequence, var calls) ->
          new Plan.Window(
              input,
              distinct(partition),
              sortKeys(order),
              orNull(sequence),
              Nodes.map(calls, this::windowCall));
      case Plan.Expand(var input, var calls, var ordinality) ->
          new Plan.Expand(input, Nodes.map(calls, this::setCall), orNull(ordinality));
      case Plan.Recursive old ->
          new Plan.Recursive(
              ctes.getOrDefault(old.cteId(), old.cteId()),
              old.name(),
              old.seed(),
              all(old.seedSources()),
              old.step(),
              all(old.stepSources()),
              all(old.output()),
              old.isDistinct());
      case Plan.WorkScan(var id, var name, var output) ->
          new Plan.WorkScan(ctes.getOrDefault(id, id), name, all(output));
      case Plan.Delete(var input, var table, var rowId, var repeats, var returning) ->
          new Plan.Delete(input, table, apply(rowId), repeats, returning);
      case Plan.RowNumber(var input, var column) -> new Plan.RowNumber(input, apply(column));
      case Plan.UnionAll(var inputs, var sources, var output) ->
          new Plan.UnionAll(inputs, Nodes.map(sources, this::all), all(output));
      case Plan.With(var id, var name, var materialization, var site, var definition, var body) ->
          new Plan.With(ctes.getOrDefault(id, id), name, materialization, site, definition, body);
      case Plan.Insert(var input, var table, var written, var returning, var checks) ->
          new Plan.Insert(input, table, all(written), returning, checks);
      case Plan.Export(var input, var written, var names, var target) ->
          new Plan.Export(input, all(written), names, target);
      case Plan.Output(var input, var output, var names) ->
          new Plan.Output(input, all(output), names);
      case Plan.Filter _, Plan.Limit _ -> node;
      case Plan.Stream _, Plan.Share _ ->
          throw new IllegalArgumentException("streams come after the rewrites");
    };
  }

  /// Two columns may have become one.
  private List<Plan.Assignment> renameAssignments(List<Plan.Assignment> assignments) {
    Map<Column, Plan.Assignment> renamed = new LinkedHashMap<>();
    for (Plan.Assignment assignment : assignments) {
      Column column = apply(assignment.column());
      renamed.put(column, new Plan.Assignment(column, assignment.value()));
    }
    return List.copyOf(renamed.values());
  }

  private List<Column> all(List<Column> list) {
    return Nodes.map(list, this::apply);
  }

  private WindowCall windowCall(WindowCall call) {
    Frame frame = call.frame();
    return new WindowCall(
        apply(call.output()),
        call.function(),
        all(call.arguments()),
        orNull(call.filter()),
        new Frame(frame.unit(), bound(frame.start()), bound(frame.end()), frame.exclusion()),
        call.position());
  }

  private Frame.Bound bound(Frame.Bound bound) {
    return new Frame.Bound(bound.reach(), orNull(bound.offset()));
  }

  private SetCall setCall(SetCall call) {
    return new SetCall(
        apply(call.output()), call.function(), all(call.arguments()), call.position());
  }

  public List<SortKey> sortKeys(List<SortKey> keys) {
    return Nodes.map(
        keys, key -> new SortKey(apply(key.column()), key.descending(), key.nullsFirst()));
  }

  private List<Column> distinct(List<Column> list) {
    return List.copyOf(new LinkedHashSet<>(all(list)));
  }

  private @Nullable Column orNull(@Nullable Column column) {
    return column == null ? null : apply(column);
  }
}
