package io.sluice.engine;

import io.sluice.data.memory.Machine;
import io.sluice.data.vector.Chunk;
import io.sluice.engine.node.Roster;
import io.sluice.engine.settings.Settings;
import io.sluice.exchange.Budget;
import io.sluice.plan.PlacedPlan;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;

/// The threads and buffers that a plan gets on each node, so that it fits the memory there is.
///
/// @param budget for each exchange inside the plan
/// @param bufferBytes about what it needs on all nodes together, even if every operator spills
record QueryResources(
    int threads, long workMemBytes, Budget budget, Budget resultBudget, long bufferBytes) {
  /// Several batches of narrow rows for each task. With one, tasks spend their time handing the CPU
  /// to each other.
  private static final long BUDGET_BYTES_PER_THREAD = 4 << 20;

  private static final long MAX_BUDGET_BYTES = 24 << 20;
  private static final long MAX_RESIDENT_BYTES = 1 << 30;

  /// What a task is thought to hold for each operator that keeps rows, or that sends them on.
  private static final long TASK_BYTES = 1 << 20;

  private static final long MIN_LIMIT_BYTES_PER_THREAD = 8 << 20;

  /// However little it is granted, a task of an aggregate holds so many chunks of its groups.
  private static final long STATE_CHUNKS_PER_THREAD = 12;

  static QueryResources of(PlacedPlan plan, Roster roster, Settings settings) {
    long memory = memoryBytes(settings);
    // Nodes in one JVM share its memory.
    int nodes = roster.shards().isElastic() ? 1 : Math.max(plan.nodes().size(), 1);
    int exchanges = 1;
    int holders = 1;
    long bytesPerThread = MIN_LIMIT_BYTES_PER_THREAD;
    for (Plan node : Plans.preorder(plan.plan())) {
      if (node instanceof Plan.Aggregate) {
        bytesPerThread = Math.max(bytesPerThread, STATE_CHUNKS_PER_THREAD * chunkBytes(node));
      }
      switch (node) {
        case Plan.Stream _, Plan.With _ -> exchanges++;
        case Plan.Join _, Plan.Aggregate _, Plan.Sort _, Plan.Window _ -> holders++;
        case Plan.Insert _, Plan.Export _ -> holders += 2;
        default -> {}
      }
    }
    long threads =
        Math.min(settings.get(Settings.THREADS), Math.max(memory / nodes / bytesPerThread, 2));
    long resident = Math.min(memory / Math.max(16, 6 * exchanges) / nodes, MAX_RESIDENT_BYTES);
    long each =
        Math.min(Math.min(threads * BUDGET_BYTES_PER_THREAD, MAX_BUDGET_BYTES), resident / 2);
    Budget usual = new Budget(each, each, resident);
    long workMem = settings.get(Settings.WORK_MEM);
    return new QueryResources(
        (int) threads,
        workMem > 0 ? workMem : Long.MAX_VALUE,
        budget(settings.get(Settings.EXCHANGE_BUFFER), usual),
        budget(settings.get(Settings.RESULT_BUFFER), usual),
        nodes * (threads * holders * TASK_BYTES + exchanges * each));
  }

  /// Whether `work_mem` is what holds an operator back. Without it, one gets at most half the
  /// memory.
  static boolean isWorkMemLow(Settings settings) {
    long workMem = settings.get(Settings.WORK_MEM);
    return workMem > 0 && workMem < memoryBytes(settings) / 2;
  }

  private static long chunkBytes(Plan node) {
    return node.output().stream().mapToLong(column -> Math.max(column.type().lanes(), 1)).sum()
        * Long.BYTES
        * Chunk.MAX_ROWS;
  }

  private static long memoryBytes(Settings settings) {
    return Math.min(settings.get(Settings.MEMORY_LIMIT), Machine.heapShareBytes());
  }

  private static Budget budget(long setBytes, Budget usual) {
    return setBytes > 0 ? Budget.of(setBytes) : usual;
  }
}
