package io.sluice.exec.window;

import io.sluice.data.memory.Lease;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Vector;
import io.sluice.exec.rows.ChunkList;
import io.sluice.exec.rows.LaterSource;
import io.sluice.exec.rows.Rows;
import io.sluice.exec.sort.PagedRows;
import io.sluice.exec.sort.SoloTask;
import io.sluice.exec.sort.SortInput;
import io.sluice.exec.spi.MorselSource;
import io.sluice.exec.spi.QueryContext;
import io.sluice.exec.spi.Sink;
import io.sluice.exec.spi.Stage;
import io.sluice.exec.spi.TaskContext;
import io.sluice.exec.spill.WorkArea;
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
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Collects its input, and puts it out with the values of a window's calls: partition by partition,
/// each in the window's order, as morsels in sequence. Input that does not fit its grant is sorted
/// on disk, and read from there.
public final class Window {
  private final Plan.Window node;
  private final List<Column> output;
  private final Map<Column, Vector> constants = new HashMap<>();
  private final List<Column> input;
  private final Optional<RankLimit> rankLimit;
  private final @Nullable OtherNodes others;
  private final WorkArea area;
  private final SortInput collected;
  private final Lease lease;
  private volatile @Nullable MorselSource results;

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
      WorkArea area,
      QueryContext query) {
    this.area = area;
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
    collected =
        new SortInput(Arrangement.keys(node.partition(), node), Plan.UNLIMITED, input, area, query);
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
        Stage collector = collected.newStage(task);
        return rankLimit
            .map(limit -> limit.before(collector, node, input, area, task))
            .orElse(collector);
      }

      @Override
      public void finish(TaskContext task) {
        long callBytes = Calls.bytesPerRow(node);
        Chunk rows = collected.inMemory(callBytes, task);
        if (rows == null) {
          PagedRows pages = collected.inPages(task);
          try (SoloTask reader = new SoloTask(task)) {
            ready(PagedTable.of(node, input, constants, pages, area, task, reader), task);
          }
        } else if (rows.rowCount() > 0) {
          OrderedTable table;
          try (Arrangement arrangement = Arrangement.of(node, input, rows, task, lease)) {
            table =
                new MemoryTable(input, rows, constants, arrangement, Calls.needPeers(node), lease);
          }
          collected.keepOnly(rows.rowCount() * callBytes);
          ready(table, task);
        } else {
          collected.close();
          results = new ChunkList(List.of(), () -> {});
          if (others != null) {
            others.tell(List.of());
          }
        }
      }
    };
  }

  public MorselSource results() {
    return new LaterSource(() -> results);
  }

  private void ready(OrderedTable table, TaskContext task) {
    Calls calls = new Calls(node, table, task);

    MorselSource rows =
        new SliceSource(
            table,
            reader -> newEvaluator(calls, reader),
            node.calls(),
            output,
            () -> {
              calls.close();
              collected.close();
              lease.close();
            });
    if (others == null) {
      results = rows;
      return;
    }
    List<Chunk> summary = calls.summarize().toChunks();
    results = new PreparedSource(opener -> calls.placeAmong(others, opener), rows);
    others.tell(summary);
  }

  private Function<Slice, Chunk> newEvaluator(Calls calls, TaskContext task) {
    List<CallEvaluator> ofCalls = calls.newEvaluators(task);
    List<Column> computed = node.calls().stream().map(WindowCall::output).toList();
    CallEvaluator[] columns = new CallEvaluator[output.size()];
    for (int i = 0; i < columns.length; i++) {
      Column column = output.get(i);
      int call = computed.indexOf(column);
      columns[i] = call >= 0 ? ofCalls.get(call) : slice -> slice.values(column);
    }
    return slice -> {
      Vector[] vectors = new Vector[columns.length];
      Arrays.setAll(vectors, column -> columns[column].evaluate(slice));
      return new Chunk(vectors, slice.count());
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
