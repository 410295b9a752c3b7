package io.sluice.exec.aggregate;

import static java.util.Objects.requireNonNull;

import io.sluice.data.vector.Chunk;
import io.sluice.exec.rows.Jobs;
import io.sluice.exec.rows.RangeSource;
import io.sluice.exec.spi.MorselSource;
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
final class HashAggregate implements Aggregation {
  /// How many groups one thread merges faster than all threads would partition them.
  private static final int MAX_HASHED_GROUPS_TO_MERGE = 1 << 15;

  private static final int MAX_DIRECT_GROUPS_TO_MERGE = 1 << 20;

  /// What the first chunk settles for all tasks.
  private record Setup(NumberedKeys keys, StateLayout layout, GroupOutput output) {}

  private final Plan.Aggregate node;
  private final List<Column> input;
  private final List<GroupingStage> stages = new CopyOnWriteArrayList<>();
  private volatile @Nullable Setup setup;
  private volatile @Nullable MorselSource groups;

  HashAggregate(Plan.Aggregate node, List<Column> input) {
    this.node = node;
    this.input = input;
  }

  @Override
  public Sink sink() {
    return new Sink() {
      @Override
      public Stage newStage(TaskContext task) {
        return new LazyStage(task);
      }

      @Override
      public void finish(TaskContext task) {
        if (stages.isEmpty()) {
          addStage(null, task).finish();
        }
        groups = combine(requireNonNull(setup), task);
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
          requireNonNull(setup).keys().close();
          for (GroupingStage stage : stages) {
            stage.table().close();
            stage.pages().close();
          }
        }
      }
    };
  }

  private GroupingStage addStage(@Nullable Chunk first, TaskContext task) {
    Setup settled = settle(first, task);
    GroupingStage stage = new GroupingStage(settled.keys(), settled.layout(), task);
    stages.add(stage);
    return stage;
  }

  private synchronized Setup settle(@Nullable Chunk first, TaskContext task) {
    if (setup == null) {
      NumberedKeys keys = new NumberedKeys(node.keys(), input, first, task);
      StateLayout layout = new StateLayout(keys.keys(), node.calls(), node.phase(), keys.input());
      setup = new Setup(keys, layout, new GroupOutput(node, keys, layout));
    }
    return setup;
  }

  private MorselSource combine(Setup settled, TaskContext task) {
    StateLayout layout = settled.layout();
    GroupOutput output = settled.output();
    List<GroupTable> tables = stages.stream().map(GroupingStage::table).toList();
    GroupTable largest = Collections.max(tables, Comparator.comparingInt(GroupTable::groupCount));
    long otherGroups =
        tables.stream().mapToLong(GroupTable::groupCount).sum() - largest.groupCount();
    int maxToMerge = largest.isDirect() ? MAX_DIRECT_GROUPS_TO_MERGE : MAX_HASHED_GROUPS_TO_MERGE;
    if (otherGroups > maxToMerge
        || stages.stream().anyMatch(stage -> stage.pages().rowCount() > 0)) {
      return new PartitionSource(layout, output, new Partitions(layout, pages(task)));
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

  private List<StatePage> pages(TaskContext task) {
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
    return List.copyOf(pages);
  }

  private final class LazyStage implements Stage {
    private final TaskContext task;
    private @Nullable GroupingStage stage;

    LazyStage(TaskContext task) {
      this.task = task;
    }

    @Override
    public void push(Chunk chunk) {
      if (stage == null) {
        stage = addStage(chunk, task);
      }
      stage.push(chunk);
    }

    @Override
    public void finish() {
      if (stage != null) {
        stage.finish();
      }
    }
  }
}
