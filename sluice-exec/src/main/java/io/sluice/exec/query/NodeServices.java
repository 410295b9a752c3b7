package io.sluice.exec.query;

import io.sluice.data.memory.MemoryAccount;
import io.sluice.data.vector.ShardMap;
import io.sluice.exchange.link.Frame;
import io.sluice.exchange.spool.SpoolFiles;
import io.sluice.exec.function.user.JavaKernels;
import io.sluice.exec.pipeline.MorselFeed;
import io.sluice.exec.spi.BlockWriter;
import io.sluice.exec.spi.ColumnFilter;
import io.sluice.exec.spi.MorselSource;
import io.sluice.exec.spi.QueryContext;
import io.sluice.exec.spi.Sink;
import io.sluice.plan.Plan;
import io.sluice.plan.catalog.Relation;
import io.sluice.plan.catalog.TableDefinition;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/// What one query needs from the node that it runs on. Operators are named by their index in
/// `Plans.preorder`.
public interface NodeServices {
  /// The coordinator's number when it is apart from the data nodes. A single node is number 0.
  int COORDINATOR = -1;

  static int coordinatorOf(ShardMap shards) {
    return shards.nodeCount() == 1 ? 0 : COORDINATOR;
  }

  int node();

  ShardMap shards();

  Executor executor();

  /// This query's account.
  MemoryAccount memory();

  SpoolFiles spoolFiles();

  JavaKernels javaKernels();

  /// A table scan applies the filters exactly. A file scan only prunes with them.
  MorselSource scan(
      int operator,
      Relation relation,
      List<Integer> ordinals,
      List<ColumnFilter> filters,
      QueryContext query);

  /// The rows of a scan's table, with replicas counted once. All nodes get the same number.
  long tableRows(int operator);

  /// Null unless several nodes share the scan.
  MorselFeed.@Nullable Lanes lanes(int operator);

  Sink tableWriter(int operator, TableDefinition table, QueryContext query);

  /// For one task of a delete: marks a row's id, and says whether the statement had not yet.
  LongPredicate newDeleter(TableDefinition table);

  BlockWriter fileWriter(Plan.Export export, QueryContext query);

  Sink partitionedWriter(Plan.Export export, QueryContext query);

  /// Delivers a frame to the link's other end, without waiting for room there.
  void send(LinkId link, Frame frame);

  void send(int node, Contribution contribution);
}
