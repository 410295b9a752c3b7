package io.sluice.planner.cte;

import io.sluice.plan.AggregateCall;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.planner.tree.AggregateCalls;
import io.sluice.planner.tree.Nodes;
import io.sluice.planner.tree.Renaming;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Makes one plan of two that have the same rows, though perhaps not the same columns.
final class Fusion {
  private static final Plan NO_INPUT = Nodes.oneEmptyRow();

  /// What the second plan's columns are called in the result, where that differs.
  private final Map<Column, Column> names = new HashMap<>();

  final Renaming renaming = new Renaming(names, Map.of());

  /// A plan with the first one's columns and the second's, renamed. Null if their rows may differ.
  @Nullable Plan fuse(Plan first, Plan second) {
    if (second instanceof Plan.Project project) {
      Plan fused = fuse(first, project.input());
      return fused == null ? null : alsoComputing(fused, project);
    }
    if (first instanceof Plan.Project project) {
      Plan fused = fuse(project.input(), second);
      return fused == null ? null : Nodes.extend(fused, Nodes.computed(project));
    }
    if (first.getClass() != second.getClass() || first.inputs().size() != second.inputs().size()) {
      return null;
    }
    List<Plan> inputs = new ArrayList<>();
    for (Plan input : first.inputs()) {
      Plan fused = fuse(input, second.inputs().get(inputs.size()));
      if (fused == null) {
        return null;
      }
      inputs.add(fused);
    }
    return fuseNodes(Plans.withInputs(first, inputs), renaming.applyToNode(second));
  }

  private @Nullable Plan fuseNodes(Plan first, Plan second) {
    return switch (first) {
      case Plan.Scan a when second instanceof Plan.Scan b -> {
        Map<Integer, Column> read = unite(a.ordinals(), a.output(), b.ordinals(), b.output());
        yield a.relation().equals(b.relation())
            ? new Plan.Scan(
                a.relation(), a.alias(), List.copyOf(read.values()), List.copyOf(read.keySet()))
            : null;
      }
      case Plan.CteScan a when second instanceof Plan.CteScan b -> {
        Map<Column, Column> read = unite(a.sources(), a.output(), b.sources(), b.output());
        yield a.cteId() == b.cteId() && read.values().containsAll(a.output())
            ? new Plan.CteScan(
                a.cteId(), a.name(), List.copyOf(read.values()), List.copyOf(read.keySet()))
            : null;
      }
      case Plan.UnionAll a when second instanceof Plan.UnionAll b -> {
        Map<List<Column>, Column> read =
            unite(
                transposed(a.sources(), a.output().size()),
                a.output(),
                transposed(b.sources(), b.output().size()),
                b.output());
        yield read.values().containsAll(a.output())
            ? new Plan.UnionAll(
                a.inputs(),
                transposed(read.keySet(), a.inputs().size()),
                List.copyOf(read.values()))
            : null;
      }
      case Plan.Aggregate a when second instanceof Plan.Aggregate b -> aggregates(a, b);
      default -> isSame(first, second) ? first : null;
    };
  }

  private @Nullable Plan aggregates(Plan.Aggregate first, Plan.Aggregate second) {
    if (!Set.copyOf(first.keys()).equals(Set.copyOf(second.keys()))) {
      return null;
    }
    List<AggregateCall> calls = new ArrayList<>(first.calls());
    for (AggregateCall call : second.calls()) {
      calls.stream()
          .filter(known -> AggregateCalls.withOutput(call, known.output()).equals(known))
          .findFirst()
          .ifPresentOrElse(
              known -> names.put(call.output(), known.output()), () -> calls.add(call));
    }
    // DISTINCT calls cost more together than apart.
    return calls.size() > first.calls().size() && calls.stream().anyMatch(AggregateCall::distinct)
        ? null
        : new Plan.Aggregate(first.input(), first.keys(), calls, first.phase());
  }

  private boolean isSame(Plan first, Plan second) {
    List<Column> defined = Nodes.defined(first);
    if (!Column.types(defined).equals(Column.types(Nodes.defined(second)))) {
      return false;
    }
    names.putAll(Nodes.zip(Nodes.defined(second), defined));
    List<Plan> none = Collections.nCopies(first.inputs().size(), NO_INPUT);
    return Plans.withInputs(first, none)
        .equals(Plans.withInputs(renaming.applyToNode(second), none));
  }

  private Plan alsoComputing(Plan fused, Plan.Project project) {
    Map<Expr, Column> known = new HashMap<>();
    for (Plan node = fused; node instanceof Plan.Project lower; node = lower.input()) {
      Nodes.computed(lower).forEach(each -> known.put(each.value(), each.column()));
    }
    List<Plan.Assignment> added = new ArrayList<>();
    for (Plan.Assignment assignment : Nodes.computed(project)) {
      Expr value = renaming.apply(assignment.value());
      Column same = known.get(value);
      if (same == null) {
        added.add(new Plan.Assignment(assignment.column(), value));
      } else {
        names.put(assignment.column(), same);
      }
    }
    return Nodes.extend(fused, added);
  }

  /// One column for each source that either node reads.
  private <S> Map<S, Column> unite(
      List<S> sources, List<Column> columns, List<S> moreSources, List<Column> moreColumns) {
    Map<S, Column> united = Nodes.zip(sources, columns);
    for (int i = 0; i < moreSources.size(); i++) {
      Column known = united.putIfAbsent(moreSources.get(i), moreColumns.get(i));
      if (known != null) {
        names.put(moreColumns.get(i), known);
      }
    }
    return united;
  }

  private static List<List<Column>> transposed(Collection<List<Column>> rows, int width) {
    return IntStream.range(0, width).mapToObj(i -> Nodes.map(rows, row -> row.get(i))).toList();
  }
}
