package io.sluice.exec.window;

import io.sluice.data.memory.Lease;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Vector;
import io.sluice.exec.rows.CollectedRows;
import io.sluice.exec.rows.RangeSource;
import io.sluice.exec.rows.Rows;
import io.sluice.exec.spi.MorselSource;
import io.sluice.exec.spi.QueryContext;
import io.sluice.exec.spi.Sink;
import io.sluice.exec.spi.Stage;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Plan;
import io.sluice.plan.WindowCall;
import io.sluice.plan.WindowKeys;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Collects its input, and puts it out with the values of a window's calls: partition by partition,
/// each in the window's order, as morsels in sequence.
public final class Window {
  private final Plan.Window node;
  private final List<Column> output;
  private final Map<Column, Vector> constants = new HashMap<>();
  private final List<Column> input;
  private final Optional<RankLimit> rankLimit;
  private final @Nullable OtherNodes others;
  private final CollectedRows collected;
  private final Lease lease;
  private volatile @Nullable Ready ready;

  private record Ready(OrderedTable table, Calls calls) {}

  /// @param literals input columns that are known to have one value
  /// @param laterFilter what the output will be filtered by; rows that fail it may be left out, or
  ///   fail it with other values
  /// @param others if it spans nodes; its results may be opened once all have told their totals
  public Window(
      Plan.Window node,
      List<Column> output,
      Map<Column, Expr.Literal> literals,
      Expr laterFilter,
      @Nullable OtherNodes others,
      QueryContext query) {
    this.node = node;
    this.output = output;
    this.others = others;
    Set<Column> carried = new LinkedHashSet<>(node.reads());
    carried.addAll(output);
    node.calls().forEach(call -> carried.remove(call.output()));
    Set<Column> whole = columnsReadWhole(node);
    literals.forEach(
        (column, literal) -> {
          if (!whole.contains(column) && carried.remove(column)) {
            constants.put(column, Rows.constant(column.type(), literal.value()));
          }
        });
    input = List.copyOf(carried);
    rankLimit = RankLimit.of(node, laterFilter);
    collected = new CollectedRows(Column.types(input), query);
    lease = query.newLease();
  }

  /// The columns of the chunks that the sink takes.
  public List<Column> input() {
    return input;
  }

  public Sink sink() {
    return new Sink() {
      @Override
      public Stage newStage(TaskContext task) {
        Stage collector = collected.newStage();
        return rankLimit.map(limit -> limit.before(collector, node, input, task)).orElse(collector);
      }

      @Override
      public void finish(TaskContext task) {
        Chunk rows = collected.concatenate(task);
        if (rows.rowCount() == 0) {
          collected.close();
          if (others != null) {
            others.tell(List.of());
          }
          return;
        }
        boolean needsPeers = node.calls().stream().anyMatch(Calls::needsPeers);
        OrderedTable table;
        try (Arrangement arrangement = Arrangement.of(node, input, rows, task, lease)) {
          table = new OrderedTable(input, rows, constants, arrangement, needsPeers);
        }
        Calls calls = new Calls(node, table, task, lease);
        ready = new Ready(table, calls);
        if (others != null) {
          others.tell(calls.summarize().toChunks());
        }
      }
    };
  }

  public MorselSource results() {
    MorselSource rows =
        new RangeSource(
            () -> ready instanceof Ready(OrderedTable table, _) ? table.rowCount() : 0,
            this::newSlicer,
            () -> {
              // Until the sink has finished, its tasks may still be using their memory.
              if (ready instanceof Ready(_, Calls calls)) {
                calls.close();
                collected.close();
                lease.close();
              }
            });
    return new PreparedSource(
        task -> {
          if (others != null && ready instanceof Ready(_, Calls calls)) {
            calls.placeAmong(others, task);
          }
        },
        rows);
  }

  private RangeSource.Slicer newSlicer(TaskContext task) {
    if (!(ready instanceof Ready(OrderedTable table, Calls calls))) {
      return (_, _) -> null;
    }
    List<CallEvaluator> ofCalls = calls.newEvaluators(task);
    List<Column> computed = node.calls().stream().map(WindowCall::output).toList();
    CallEvaluator[] columns = new CallEvaluator[output.size()];
    for (int i = 0; i < columns.length; i++) {
      Column column = output.get(i);
      int call = computed.indexOf(column);
      columns[i] = call >= 0 ? ofCalls.get(call) : slice -> slice.values(column);
    }
    return (from, count) -> {
      Slice slice = new Slice(table, from, count, task);
      Vector[] vectors = new Vector[columns.length];
      Arrays.setAll(vectors, column -> columns[column].evaluate(slice));
      return new Chunk(vectors, count);
    };
  }

  /// The keys, and what aggregates read. For the others, one chunk of a constant will do.
  private static Set<Column> columnsReadWhole(Plan.Window node) {
    Set<Column> whole = new HashSet<>(node.partition());
    WindowKeys.rowOrder(node).forEach(key -> whole.add(key.column()));
    for (WindowCall call : node.calls()) {
      if (WindowFunction.of(call) == WindowFunction.AGGREGATE) {
        whole.addAll(call.arguments());
        Optional.ofNullable(call.filter()).ifPresent(whole::add);
      }
    }
    return whole;
  }
}
