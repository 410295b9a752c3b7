package io.sluice.exec.window;

import io.sluice.data.memory.Lease;
import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Vector;
import io.sluice.exec.aggregate.FrameAggregator;
import io.sluice.exec.aggregate.PagedArguments;
import io.sluice.exec.rows.Jobs;
import io.sluice.exec.rows.Rows;
import io.sluice.exec.sort.PagedRows;
import io.sluice.exec.sort.SoloTask;
import io.sluice.exec.sort.SortColumn;
import io.sluice.exec.spi.TaskContext;
import io.sluice.exec.spill.WorkArea;
import io.sluice.plan.Column;
import io.sluice.plan.Plan;
import io.sluice.plan.SortKey;
import io.sluice.plan.WindowCall;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A window's input that lies on disk in its order. It serves one task, and holds a few pages of
/// each column, so neither a partition nor a frame has to fit in memory.
final class PagedTable extends OrderedTable {
  private static final int PAGES_PER_MORSEL = 32;

  /// What all tasks share. Without runs, all rows are one.
  private record Stored(
      PagedRows rows, @Nullable PagedRuns partitions, @Nullable PagedRuns peers, WorkArea area) {}

  private final Stored stored;
  private final PagedRows rows;
  private final TaskContext task;
  private final Lease work;
  private final Runs partitions;
  private final Runs peers;
  private final List<PagedColumn> readers;
  private final Map<Object, Keys> keysOfEdges = new HashMap<>();

  private PagedTable(
      List<Column> columns, Map<Column, Vector> constants, Stored stored, TaskContext task) {
    super(columns, constants);
    this.stored = stored;
    this.task = task;
    rows = stored.rows();
    work = task.query().newLease();
    partitions =
        stored.partitions() == null
            ? MemoryRuns.single(rows.rowCount())
            : stored.partitions().newReader(task);
    peers = stored.peers() == null ? partitions : stored.peers().newReader(task);
    readers =
        IntStream.range(0, columns.size())
            .mapToObj(column -> new PagedColumn(rows, column, task))
            .toList();
  }

  /// Finds the partitions and peers of rows that are in the window's order.
  ///
  /// @param reader the task that the table serves
  static PagedTable of(
      Plan.Window node,
      List<Column> columns,
      Map<Column, Vector> constants,
      PagedRows rows,
      WorkArea area,
      TaskContext task,
      TaskContext reader) {
    List<Column> peerKeys =
        Stream.concat(node.partition().stream(), node.order().stream().map(SortKey::column))
            .toList();
    Stored stored =
        new Stored(
            rows,
            node.partition().isEmpty()
                ? null
                : new PagedRuns(rows, node.partition(), columns, area, task),
            node.order().isEmpty() || !Calls.needPeers(node)
                ? null
                : new PagedRuns(rows, peerKeys, columns, area, task),
            area);
    return new PagedTable(columns, constants, stored, reader);
  }

  /// A parallel pass. Each job gets its own step, and gives it consecutive pages.
  static void overPages(
      PagedRows rows, TaskContext task, Function<TaskContext, IntConsumer> newStep) {
    Jobs.run(
        task,
        morselCount(rows),
        true,
        (morsel, worker) -> {
          try (SoloTask solo = new SoloTask(worker)) {
            IntConsumer step = newStep.apply(solo);
            int mark = solo.scratch().mark();
            for (int page = morsel * PAGES_PER_MORSEL; page < endPage(rows, morsel); page++) {
              step.accept(page);
              solo.scratch().release(mark);
            }
          }
        });
  }

  @Override
  int rowCount() {
    return rows.rowCount();
  }

  @Override
  Runs partitions() {
    return partitions;
  }

  @Override
  Runs peers() {
    return peers;
  }

  @Override
  Vector at(int column, int[] positions, int count, Scratch scratch) {
    return readers.get(column).gather(columns.get(column).type(), positions, count, scratch, work);
  }

  @Override
  Vector range(int column, int from, int count, Scratch scratch) {
    int page = rows.pageOf(from);
    return rows.firstRow(page) == from && rows.rowCount(page) == count
        ? rows.read(page, column, scratch)
        : at(column, Slice.ascending(from, count, scratch), count, scratch);
  }

  @Override
  boolean anyPiece(int column, Predicate<Chunk> test) {
    return IntStream.range(0, rows.pageCount())
        .anyMatch(
            page -> {
              task.checkpoint();
              try (work) {
                return test.test(rows.read(page, new int[] {column}, work));
              }
            });
  }

  @Override
  Function<Slice, Keys> keys(Column column, TaskContext unused) {
    Object edge = new Object();
    int position = Rows.position(column, columns);
    return slice ->
        ((PagedTable) slice.table())
            .keysOfEdges.computeIfAbsent(
                edge, _ -> new PagedKeys(column, new PagedColumn(rows, position, slice.task())));
  }

  @Override
  FrameFinder.Edge neverGoingBack(FrameFinder.Edge edge, TaskContext caller) {
    int[] reachedBefore = new int[rows.pageCount() + 1];
    overPages(
        rows,
        caller,
        worker -> {
          PagedTable table = forTask(worker);
          return page ->
              reachedBefore[page + 1] = edge.positions(table.slice(page))[rows.rowCount(page) - 1];
        });
    for (int page = 1; page < rows.pageCount(); page++) {
      reachedBefore[page] = Math.max(reachedBefore[page], reachedBefore[page - 1]);
    }
    return slice -> {
      int[] positions = edge.positions(slice);
      int reached = reachedBefore[rows.pageOf(slice.from())];
      for (int i = 0; i < slice.count(); i++) {
        positions[i] = Math.max(positions[i], reached);
      }
      return positions;
    };
  }

  @Override
  Runnable feed(FrameAggregator aggregator, WindowCall call, TaskContext unused) {
    Column filter = call.filter();
    PagedArguments arguments =
        new PagedArguments(
            rows,
            Rows.positions(call.arguments(), columns),
            filter == null ? null : Rows.position(filter, columns));
    return () -> aggregator.load(arguments, stored.area());
  }

  @Override
  PagedTable forTask(TaskContext other) {
    return new PagedTable(columns, constants, stored, other);
  }

  @Override
  int morselCount() {
    return morselCount(rows);
  }

  @Override
  int morselStart(int morsel) {
    return rows.firstRow(endPage(rows, morsel - 1));
  }

  @Override
  int sliceEnd(int from) {
    return rows.firstRow(rows.pageOf(from) + 1);
  }

  @Override
  void close() {
    rows.close();
    Stream.of(stored.partitions(), stored.peers())
        .filter(Objects::nonNull)
        .forEach(PagedRuns::close);
  }

  private Slice slice(int page) {
    return new Slice(this, rows.firstRow(page), rows.rowCount(page), task);
  }

  private static int morselCount(PagedRows rows) {
    return Math.ceilDiv(rows.pageCount(), PAGES_PER_MORSEL);
  }

  private static int endPage(PagedRows rows, int morsel) {
    return Math.min(rows.pageCount(), (morsel + 1) * PAGES_PER_MORSEL);
  }

  private static final class PagedKeys implements Keys {
    private final PagedColumn column;
    private final Column key;
    private int reached;

    PagedKeys(Column key, PagedColumn column) {
      this.key = key;
      this.column = column;
    }

    @Override
    public Vector of(Slice slice) {
      return slice.values(key);
    }

    @Override
    public int compare(SortColumn comparer, int position, Vector limits, int row) {
      int place = column.seek(position);
      return comparer.compareValues(column.page(), place, limits, row);
    }

    @Override
    public int reached() {
      return reached;
    }

    @Override
    public void reach(int position) {
      reached = position;
    }
  }
}
