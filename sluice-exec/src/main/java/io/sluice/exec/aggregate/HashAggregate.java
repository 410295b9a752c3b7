package io.sluice.exec.aggregate;

import static java.util.Objects.requireNonNull;

import io.sluice.exec.rows.Jobs;
import io.sluice.exec.rows.RangeSource;
import io.sluice.exec.spi.MorselSource;
import io.sluice.exec.spi.QueryContext;
import io.sluice.exec.spi.Sink;
import io.sluice.exec.spi.Stage;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.Column;
import io.sluice.plan.Plan;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/// An aggregate of folds, in any phase.
///
/// Each task groups its own rows. A few groups are then merged into one table. Many go to radix
/// partitions, which the readers of the result merge in parallel.
public final class HashAggregate implements Aggregation {
  /// How many groups one thread merges faster than all threads would partition them.
  private static final int MAX_HASHED_GROUPS_TO_MERGE = 1 << 15;

  private static final int MAX_DIRECT_GROUPS_TO_MERGE = 1 << 20;

  private final StateLayout layout;
  private final GroupOutput output;
  private final List<GroupingStage> stages = new CopyOnWriteArrayList<>();
  private volatile @Nullable MorselSource groups;

  public HashAggregate(Plan.Aggregate node, List<Column> input, QueryContext query) {
    layout = new StateLayout(node.keys(), node.calls(), node.phase(), input);
    output = new GroupOutput(node, layout);
  }

  @Override
  public Sink sink() {
    return new Sink() {
      @Override
      public Stage newStage(TaskContext task) {
        GroupingStage stage = new GroupingStage(layout, task);
        stages.add(stage);
        return stage;
      }

      @Override
      public void finish(TaskContext task) {
        if (stages.isEmpty()) {
          newStage(task).finish();
        }
        groups = combine(task);
      }
    };
  }

  @Override
  public MorselSource results() {
    return new MorselSource() {
      @Override
      public int open(TaskContext task) {
        return requireNonNull(groups).open(task);
      }

      @Override
      public Reader newReader(TaskContext task) {
        return requireNonNull(groups).newReader(task);
      }

      @Override
      public void close() {
        // Until the sink has finished, its tasks may still be using their memory.
        if (groups != null) {
          for (GroupingStage stage : stages) {
            stage.table().close();
            stage.pages().close();
          }
        }
      }
    };
  }

  private MorselSource combine(TaskContext task) {
    List<GroupTable> tables = stages.stream().map(GroupingStage::table).toList();
    GroupTable largest = Collections.max(tables, Comparator.comparingInt(GroupTable::groupCount));
    long otherGroups =
        tables.stream().mapToLong(GroupTable::groupCount).sum() - largest.groupCount();
    int maxToMerge = largest.isDirect() ? MAX_DIRECT_GROUPS_TO_MERGE : MAX_HASHED_GROUPS_TO_MERGE;
    if (otherGroups > maxToMerge
        || stages.stream().anyMatch(stage -> stage.pages().rowCount() > 0)) {
      return partition(task);
    }
    for (GroupTable table : tables) {
      if (table != largest) {
        table.drain(task, states -> largest.add(states, task.scratch()));
        table.close();
      }
    }
    if (layout.keyTypes().isEmpty() && largest.groupCount() == 0) {
      largest.add(layout.emptyStates(1), task.scratch());
    }
    return new RangeSource(
        largest::groupCount, reader -> output.newSlicer(largest, reader), () -> {});
  }

  private MorselSource partition(TaskContext task) {
    List<StatePage> pages = new CopyOnWriteArrayList<>();
    Jobs.run(
        task,
        stages.size(),
        true,
        (index, worker) -> {
          GroupingStage stage = stages.get(index);
          stage.table().drain(worker, stage.pages()::add);
          stage.table().close();
          pages.addAll(stage.pages().pages());
        });
    return new PartitionSource(layout, output, new Partitions(layout, List.copyOf(pages)));
  }
}
