package io.sluice.exec.window;

import static java.util.Objects.requireNonNull;

import io.sluice.data.memory.Lease;
import io.sluice.data.memory.Scratch;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Nulls;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.WideVector;
import io.sluice.exec.rows.KeyHashes;
import io.sluice.exec.rows.Rows;
import io.sluice.exec.sort.Passes;
import io.sluice.exec.sort.SortedRows;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.Column;
import io.sluice.plan.Plan;
import io.sluice.plan.SortKey;
import io.sluice.plan.WindowKeys;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/// Puts a table's rows in a window's order, and finds its partitions and peers.
///
/// Partitions need only lie together. In a large table, keys that are slow to sort are therefore
/// replaced by their hash, unless two of them turn out to have the same one.
final class Arrangement implements AutoCloseable {
  /// So many rows always come out sorted by their partition keys, as in PostgreSQL.
  static final int MAX_ROWS_IN_KEY_ORDER = 1 << 13;

  private static final Column HASH = new Column(-1, "hash", SqlType.BIGINT);

  private final Plan.Window node;
  private final List<Column> columns;
  private final Chunk table;
  private final TaskContext task;
  private final Lease lease;
  private final Lease work;
  private final int partitionKeyCount;
  private final SortedRows sorted;
  private final Runs partitions;

  private Arrangement(
      Plan.Window node,
      List<Column> columns,
      Chunk table,
      boolean byHash,
      TaskContext task,
      Lease lease) {
    this.node = node;
    this.columns = columns;
    this.table = table;
    this.task = task;
    this.lease = lease;
    work = task.query().newLease();
    List<Column> grouping = byHash ? List.of(HASH) : node.partition();
    partitionKeyCount = grouping.size();
    List<SortKey> keys = keys(grouping, node);
    List<Column> sortedColumns = new ArrayList<>(columns);
    List<Vector> vectors = new ArrayList<>(List.of(table.columns()));
    if (byHash) {
      sortedColumns.add(HASH);
      vectors.add(hashes());
    }
    Chunk sortedTable = new Chunk(vectors.toArray(Vector[]::new), table.rowCount());
    sorted = new SortedRows(keys, sortedColumns, sortedTable, task, lease);
    partitions =
        grouping.isEmpty()
            ? MemoryRuns.single(table.rowCount())
            : MemoryRuns.find(
                table.rowCount(),
                (from, count, isStart, scratch) ->
                    sorted.markChanges(0, partitionKeyCount, from, count, isStart, scratch),
                task,
                lease);
  }

  /// What it finds lies in the lease, which must be empty, and outlives [#close].
  static Arrangement of(
      Plan.Window node, List<Column> columns, Chunk table, TaskContext task, Lease lease) {
    boolean hasSlowKey =
        Arrays.stream(table.select(Rows.positions(node.partition(), columns)).columns())
            .anyMatch(
                key ->
                    key instanceof WideVector
                        || key instanceof TextVector text && !text.entries().isDictionary());
    if (hasSlowKey && table.rowCount() > MAX_ROWS_IN_KEY_ORDER) {
      Arrangement hashed = new Arrangement(node, columns, table, true, task, lease);
      if (!hashed.mixesPartitions()) {
        return hashed;
      }
      hashed.close();
      lease.close();
    }
    return new Arrangement(node, columns, table, false, task, lease);
  }

  /// An order that brings rows together by the grouping, and each group into the window's order.
  static List<SortKey> keys(List<Column> grouping, Plan.Window node) {
    return Stream.concat(
            grouping.stream().map(column -> new SortKey(column, false, false)),
            WindowKeys.rowOrder(node).stream())
        .toList();
  }

  int[] rows() {
    return sorted.rows();
  }

  Runs partitions() {
    return partitions;
  }

  Runs findPeers() {
    if (node.order().isEmpty()) {
      return partitions;
    }
    int endKey = partitionKeyCount + node.order().size();
    return MemoryRuns.find(
        table.rowCount(),
        (from, count, isStart, scratch) -> {
          partitions.markStarts(from, count, isStart);
          sorted.markChanges(partitionKeyCount, endKey, from, count, isStart, scratch);
        },
        task,
        lease);
  }

  @Override
  public void close() {
    sorted.close();
    work.close();
  }

  private LongVector hashes() {
    Chunk keys = table.select(Rows.positions(node.partition(), columns));
    List<SqlType> types = Column.types(node.partition());
    long[] hashes = work.longs(table.rowCount());
    Passes.over(
        table.rowCount(),
        task,
        (from, count, worker) -> {
          Scratch scratch = worker.scratch();
          Chunk some = keys.gather(Slice.ascending(from, count, scratch), count, scratch);
          System.arraycopy(KeyHashes.of(types, some, scratch), 0, hashes, from, count);
        });
    return new LongVector(hashes, null);
  }

  private boolean mixesPartitions() {
    AtomicBoolean isMixed = new AtomicBoolean();
    Passes.over(
        table.rowCount(),
        task,
        (from, count, worker) -> {
          Scratch scratch = worker.scratch();
          boolean[] isStart = Rows.newFlags(count, scratch);
          partitions.markStarts(from, count, isStart);
          boolean[] changes = requireNonNull(Nulls.copy(isStart, 0, count, scratch));
          for (Column key : node.partition()) {
            Vector values = table.column(Rows.position(key, columns));
            sorted.markChanges(key.type(), values, from, count, changes, scratch);
          }
          if (!Arrays.equals(isStart, 0, count, changes, 0, count)) {
            isMixed.set(true);
          }
        });
    return isMixed.get();
  }
}
