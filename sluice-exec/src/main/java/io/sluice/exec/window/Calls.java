package io.sluice.exec.window;

import io.sluice.data.memory.Lease;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Vector;
import io.sluice.exec.aggregate.FrameAggregator;
import io.sluice.exec.rows.Jobs;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.Column;
import io.sluice.plan.Frame;
import io.sluice.plan.Plan;
import io.sluice.plan.WindowCall;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;

/// Readies a window's calls over its ordered input. Calls share the frames and columns that they
/// have in common.
final class Calls implements AutoCloseable {
  private static final int MIN_PARALLEL_ROWS = 1 << 15;

  private final OrderedTable table;
  private final TaskContext task;
  private final Lease lease;
  private final RangeSearch ranges;
  private final Map<Frame, FrameFinder> finders = new HashMap<>();
  private final Map<Column, Vector> orderedColumns = new HashMap<>();
  private final List<FrameAggregator> aggregators = new ArrayList<>();
  private final List<Runnable> loads = new ArrayList<>();
  private final Queue<FrameAggregate> readers = new ConcurrentLinkedQueue<>();
  private final List<Function<TaskContext, CallEvaluator>> prepared = new ArrayList<>();

  Calls(Plan.Window node, OrderedTable table, TaskContext task, Lease lease) {
    this.table = table;
    this.task = task;
    this.lease = lease;
    ranges = new RangeSearch(table, node.order(), task, lease);
    node.calls().forEach(call -> prepared.add(prepare(call)));
    Jobs.run(
        task,
        loads.size(),
        table.rowCount() >= MIN_PARALLEL_ROWS,
        (load, worker) -> {
          worker.checkpoint();
          loads.get(load).run();
        });
  }

  static boolean needsPeers(WindowCall call) {
    return switch (WindowFunction.of(call)) {
      case ROW_NUMBER, NTILE, LAG, LEAD -> false;
      case RANK, DENSE_RANK, PERCENT_RANK, CUME_DIST -> true;
      case FIRST_VALUE, LAST_VALUE, NTH_VALUE, AGGREGATE -> FrameFinder.needsPeers(call.frame());
    };
  }

  /// One for each call. Thread-safe.
  List<CallEvaluator> newEvaluators(TaskContext worker) {
    return prepared.stream().map(call -> call.apply(worker)).toList();
  }

  @Override
  public void close() {
    readers.forEach(FrameAggregate::close);
    aggregators.forEach(FrameAggregator::close);
  }

  private Function<TaskContext, CallEvaluator> prepare(WindowCall call) {
    WindowFunction function = WindowFunction.of(call);
    if (!function.ranks()) {
      FrameFinder.checkOffsets(call.frame(), table);
    }
    List<Column> arguments = call.arguments();
    return switch (function) {
      case ROW_NUMBER -> _ -> Ranking::rowNumber;
      case RANK -> _ -> Ranking::rank;
      case DENSE_RANK -> _ -> Ranking::denseRank;
      case PERCENT_RANK -> _ -> Ranking::percentRank;
      case CUME_DIST -> _ -> Ranking::cumulativeDistribution;
      case NTILE -> _ -> new Ntile(arguments.getFirst());
      case LAG -> _ -> slice -> Navigation.shifted(slice, arguments, -1);
      case LEAD -> _ -> slice -> Navigation.shifted(slice, arguments, 1);
      case FIRST_VALUE, NTH_VALUE -> {
        FrameFinder finder = finder(call);
        yield _ -> slice -> Navigation.nth(slice, arguments, slice.frames(finder));
      }
      case LAST_VALUE -> {
        FrameFinder finder = finder(call);
        yield _ -> slice -> Navigation.last(slice, arguments.getFirst(), slice.frames(finder));
      }
      case AGGREGATE -> aggregate(call);
    };
  }

  private Function<TaskContext, CallEvaluator> aggregate(WindowCall call) {
    FrameFinder finder = finder(call);
    FrameAggregator aggregator =
        new FrameAggregator(
            call.function(),
            Column.types(call.arguments()),
            call.output().type(),
            call.position(),
            task);
    aggregators.add(aggregator);
    Vector[] arguments = call.arguments().stream().map(this::inOrder).toArray(Vector[]::new);
    Column filter = call.filter();
    Vector passes = filter == null ? null : inOrder(filter);
    loads.add(() -> aggregator.load(new Chunk(arguments, table.rowCount()), passes));
    return worker -> {
      FrameAggregate reader = new FrameAggregate(finder, aggregator, worker);
      readers.add(reader);
      return reader;
    };
  }

  private FrameFinder finder(WindowCall call) {
    return finders.computeIfAbsent(call.frame(), frame -> new FrameFinder(frame, ranges));
  }

  private Vector inOrder(Column column) {
    return orderedColumns.computeIfAbsent(column, _ -> table.inOrder(column, task, lease));
  }
}
