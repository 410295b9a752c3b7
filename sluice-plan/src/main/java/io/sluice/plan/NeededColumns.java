package io.sluice.plan;

import static java.util.Objects.requireNonNull;

import io.sluice.plan.function.SequenceCalls;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/// Says which of each node's columns anything above it reads, so that chunks carry no others.
public final class NeededColumns {
  private final IdentityHashMap<Plan, List<Column>> needed = new IdentityHashMap<>();
  private final Map<Integer, Set<Column>> readOfCtes = new HashMap<>();

  public NeededColumns(Plan root) {
    visit(root, new HashSet<>(root.output()));
  }

  /// In the order of the node's output, without repeats.
  public List<Column> of(Plan node) {
    return requireNonNull(needed.get(node));
  }

  /// The columns in `sources` that stand for the wanted ones in `output`.
  public static List<Column> sourcesOf(
      List<Column> wanted, List<Column> output, List<Column> sources) {
    return wanted.stream().map(column -> sources.get(output.indexOf(column))).toList();
  }

  private void visit(Plan node, Set<Column> readAbove) {
    List<Column> kept = node.output().stream().filter(readAbove::contains).distinct().toList();
    needed.put(node, kept);
    Set<Column> read = new HashSet<>(kept);
    switch (node) {
      case Plan.CteScan scan ->
          readOfCtes
              .computeIfAbsent(scan.cteId(), _ -> new HashSet<>())
              .addAll(sourcesOf(kept, scan.output(), scan.sources()));
      case Plan.Leaf _ -> {}
      case Plan.With with -> {
        visit(with.body(), read);
        Plan definition = with.definition();
        // RETURNING is computed in full, since its errors undo the write.
        visit(
            definition,
            Plans.writes(definition)
                ? new HashSet<>(definition.output())
                : readOfCtes.getOrDefault(with.cteId(), Set.of()));
      }
      case Plan.UnionAll(var inputs, var sources, var output) -> {
        for (int i = 0; i < inputs.size(); i++) {
          visit(inputs.get(i), new HashSet<>(sourcesOf(kept, output, sources.get(i))));
        }
      }
      case Plan.Recursive recursive -> {
        visit(recursive.seed(), new HashSet<>(recursive.seedSources()));
        visit(recursive.step(), new HashSet<>(recursive.stepSources()));
      }
      case Plan.Join join -> {
        join.keys().forEach(key -> Collections.addAll(read, key.left(), key.right()));
        read.addAll(Exprs.columns(join.residual()));
        join.inputs().forEach(input -> visit(input, read));
      }
      case Plan.Project project -> {
        List<Expr> computed = new ArrayList<>(values(project, kept));
        SequenceCalls.in(project).forEach(each -> computed.add(each.value()));
        visit(project.input(), Exprs.columns(computed));
      }
      case Plan.Unary unary -> {
        read.addAll(readBy(unary));
        visit(unary.input(), read);
      }
    }
  }

  /// What the projection computes for the wanted columns, which are in its own order.
  public static List<Expr> values(Plan.Project project, List<Column> wanted) {
    Set<Column> missing = new HashSet<>(wanted);
    return project.assignments().stream()
        .filter(each -> missing.remove(each.column()))
        .map(Plan.Assignment::value)
        .toList();
  }

  private static Collection<Column> readBy(Plan.Unary node) {
    return switch (node) {
      case Plan.Filter filter -> Exprs.columns(filter.predicate());
      case Plan.Aggregate aggregate -> readBy(aggregate);
      case Plan.GroupingSets _ -> throw new IllegalArgumentException("the plan is not optimized");
      case Plan.Window window -> WindowKeys.withoutConstants(window).reads();
      case Plan.Expand expand ->
          expand.calls().stream().flatMap(call -> call.arguments().stream()).toList();
      case Plan.Delete delete -> List.of(delete.rowId());
      case Plan.Sort sort -> columns(sort.keys());
      case Plan.Stream stream -> stream.routing().reads();
      case Plan.Share share -> share.keys();
      case Plan.Insert insert -> insert.columns();
      case Plan.Export export -> export.columns();
      case Plan.Project _, Plan.Limit _, Plan.RowNumber _, Plan.Output _ -> List.of();
    };
  }

  private static List<Column> readBy(Plan.Aggregate aggregate) {
    List<Column> read = new ArrayList<>(aggregate.keys());
    for (AggregateCall call : aggregate.calls()) {
      read.addAll(aggregate.phase() == Plan.Phase.FINAL ? call.states() : call.arguments());
      read.addAll(columns(call.order()));
      if (call.filter() != null) {
        read.add(call.filter());
      }
    }
    return read;
  }

  private static List<Column> columns(List<SortKey> keys) {
    return keys.stream().map(SortKey::column).toList();
  }
}
