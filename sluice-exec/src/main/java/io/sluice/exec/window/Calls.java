package io.sluice.exec.window;

import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Vector;
import io.sluice.exec.aggregate.Aggregates;
import io.sluice.exec.aggregate.FrameAggregator;
import io.sluice.exec.rows.Jobs;
import io.sluice.exec.sort.SoloTask;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.Column;
import io.sluice.plan.Frame;
import io.sluice.plan.Plan;
import io.sluice.plan.SortKey;
import io.sluice.plan.WindowCall;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/// Readies a window's calls over its ordered input. Calls share the frames and columns that they
/// have in common.
final class Calls implements AutoCloseable {
  private static final int MIN_PARALLEL_ROWS = 1 << 15;

  /// A row number, the starts of partitions and peers, and a key in order.
  private static final long ORDER_BYTES = 24;

  /// The lane in order, and what answers frames of it.
  private static final long ARGUMENT_LANE_BYTES = 28;

  private final OrderedTable table;
  private final TaskContext task;

  private final RangeSearch ranges;
  private final Map<Frame, FrameFinder> finders = new HashMap<>();

  private final List<FrameAggregator> aggregators = new ArrayList<>();
  private final List<Frame> aggregatedFrames = new ArrayList<>();
  private final List<Runnable> loads = new ArrayList<>();

  private final List<Function<TaskContext, CallEvaluator>> prepared = new ArrayList<>();
  private final List<SortKey> order;
  private Surroundings around = Surroundings.NONE;

  Calls(Plan.Window node, OrderedTable table, TaskContext task) {
    this.table = table;
    this.task = task;
    order = node.order();

    ranges = new RangeSearch(table, node.order(), task);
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

  static boolean needPeers(Plan.Window node) {
    return node.calls().stream().anyMatch(Calls::needsPeers);
  }

  /// Whether the call's values are copies of any length, as lists and the extremes of texts are.
  static boolean makesTexts(WindowCall call) {
    return WindowFunction.of(call) == WindowFunction.AGGREGATE && call.output().type().lanes() == 0;
  }

  /// Whether each of the call's frames takes kilobytes on the way to a small value.
  static boolean makesSketches(WindowCall call) {
    return WindowFunction.of(call) == WindowFunction.AGGREGATE
        && !makesTexts(call)
        && Aggregates.stateTypes(call.function(), Column.types(call.arguments()))
            .contains(SqlType.BYTEA);
  }

  /// About what the calls keep for each row in memory, beside the row itself.
  static long bytesPerRow(Plan.Window node) {
    long bytes = ORDER_BYTES;
    for (WindowCall call : node.calls()) {
      if (WindowFunction.of(call) == WindowFunction.AGGREGATE) {
        bytes +=
            call.arguments().stream()
                .mapToLong(argument -> Math.max(argument.type().lanes(), 1) * ARGUMENT_LANE_BYTES)
                .sum();
      }
    }
    return bytes;
  }

  private static boolean needsPeers(WindowCall call) {
    return switch (WindowFunction.of(call)) {
      case ROW_NUMBER, NTILE, LAG, LEAD -> false;
      case RANK, DENSE_RANK, PERCENT_RANK, CUME_DIST -> true;
      case FIRST_VALUE, LAST_VALUE, NTH_VALUE, AGGREGATE -> FrameFinder.needsPeers(call.frame());
    };
  }

  /// For a window that spans nodes, and so has one partition.
  RangeSummary summarize() {
    int rowCount = table.rowCount();
    Runs groups = table.peers();
    int[] edges = {0, rowCount - 1};
    Vector[] keys = new Vector[order.size()];
    Arrays.setAll(keys, key -> table.at(order.get(key).column(), edges, 2, task.scratch()));
    int firstPeers = groups.start(1);
    List<Chunk> states = statesUpTo(rowCount);
    return new RangeSummary(
        rowCount,
        groups.count(),
        firstPeers,
        rowCount - groups.start(groups.count() - 1),
        new Chunk(keys, edges.length),
        firstPeers == rowCount ? states : statesUpTo(firstPeers),
        states);
  }

  /// Takes in the other nodes' rows, before any evaluator is made.
  void placeAmong(OtherNodes others, TaskContext worker) {
    Ranges all = new Ranges(others, order);
    around = all.surroundings();
    for (int i = 0; i < aggregators.size(); i++) {
      aggregators.get(i).add(all.carry(i, aggregatedFrames.get(i)), worker);
    }
  }

  /// One for each call, with its memory in the task's leases. Thread-safe.
  List<CallEvaluator> newEvaluators(TaskContext worker) {
    return prepared.stream().map(call -> call.apply(worker)).toList();
  }

  @Override
  public void close() {

    aggregators.forEach(FrameAggregator::close);
  }

  private Function<TaskContext, CallEvaluator> prepare(WindowCall call) {
    WindowFunction function = WindowFunction.of(call);
    if (!function.ranks()) {
      FrameFinder.checkOffsets(call.frame(), table);
    }
    List<Column> arguments = call.arguments();
    return switch (function) {
      case ROW_NUMBER -> _ -> new Ranking(around)::rowNumber;
      case RANK -> _ -> new Ranking(around)::rank;
      case DENSE_RANK -> _ -> new Ranking(around)::denseRank;
      case PERCENT_RANK -> _ -> new Ranking(around)::percentRank;
      case CUME_DIST -> _ -> new Ranking(around)::cumulativeDistribution;
      case NTILE -> _ -> new Ntile(arguments.getFirst(), around);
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
    aggregatedFrames.add(call.frame());
    loads.add(table.feed(aggregator, call, task));
    return worker -> new FrameAggregate(finder, aggregator, worker);
  }

  private List<Chunk> statesUpTo(int end) {
    try (SoloTask solo = new SoloTask(task)) {
      return aggregators.stream().map(aggregator -> aggregator.stateUpTo(end, solo)).toList();
    }
  }

  private FrameFinder finder(WindowCall call) {
    return finders.computeIfAbsent(call.frame(), frame -> new FrameFinder(frame, ranges));
  }
}
