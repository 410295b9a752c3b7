package io.sluice.exec.aggregate;

import io.sluice.data.vector.Chunk;
import io.sluice.exec.rows.Jobs;
import io.sluice.exec.rows.RangeSource;
import io.sluice.exec.spi.MorselSource;
import io.sluice.exec.spi.TaskContext;
import io.sluice.exec.spill.Claim;
import io.sluice.exec.spill.SpilledRows;
import io.sluice.exec.spill.WorkArea;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Merges the states that any number of tasks add into one for each group.
///
/// Each task groups its own. A few groups are then merged into one table. Many go to radix
/// partitions, which the readers of the result merge in parallel. Partitions that the grant refuses
/// go to disk, and each part of those gets a grouping of its own, which partitions by other bits.
final class Grouping {
  /// How many groups one thread merges faster than all threads would partition them.
  private static final int MAX_HASHED_GROUPS_TO_MERGE = 1 << 15;

  private static final int MAX_DIRECT_GROUPS_TO_MERGE = 1 << 20;

  /// Keys that are still together here have equal hashes, and no further level would part them.
  private static final int LAST_LEVEL = 12;

  private static final int MIN_PARTS = 8;

  /// What a task should have in memory for each part, so that its writes are not tiny.
  private static final long BYTES_PER_PART = 32 << 10;

  private final StateLayout layout;
  private final @Nullable CountSieve sieve;
  private final WorkArea area;
  private final int level;
  private final List<GroupingStage> stages = new CopyOnWriteArrayList<>();
  private List<SpilledRows> parts = List.of();

  /// @param level how often the states have been on disk
  Grouping(StateLayout layout, @Nullable CountSieve sieve, WorkArea area, int level) {
    this.layout = layout;
    this.sieve = sieve;
    this.area = area;
    this.level = level;
  }

  StateLayout layout() {
    return layout;
  }

  int level() {
    return level;
  }

  boolean sifts() {
    return sieve != null;
  }

  boolean canSpill() {
    return level < LAST_LEVEL;
  }

  /// @param passOn takes the states that do not fit, in place of the disk
  GroupingStage newStage(TaskContext task, @Nullable Consumer<Chunk> passOn) {
    GroupingStage stage = new GroupingStage(this, new Claim(area, task.query()), passOn, task);
    stages.add(stage);
    return stage;
  }

  /// The lists on disk, each for an equal range of partitions. The first caller's memory settles
  /// their number.
  synchronized List<SpilledRows> parts(long taskBytes) {
    if (parts.isEmpty()) {
      int count = Math.clamp(taskBytes / BYTES_PER_PART, MIN_PARTS, StatePage.PARTITIONS);
      parts = Stream.generate(area::newRows).limit(Integer.highestOneBit(count)).toList();
    }
    return parts;
  }

  /// The states, once every stage has finished. Closing the source frees everything.
  ///
  /// @param mayRepeat whether a group may come several times, where merging would gain little
  MorselSource finish(boolean mayRepeat, TaskContext task) {
    if (stages.isEmpty()) {
      newStage(task, null).finish();
    }
    if (hasSpilled()) {
      Jobs.run(task, stages.size(), true, (index, worker) -> stages.get(index).spillAll(worker));
      return new PartsSource<>(
          parts(0).stream().filter(part -> part.rowCount() > 0).toList(),
          this::regroup,
          this::close);
    }
    GroupingStage largest =
        Collections.max(stages, Comparator.comparingInt(stage -> stage.table().groupCount()));
    if (suitsOneTable(largest.table())) {
      return mergeInto(largest, task);
    }
    List<StatePage> pages = new CopyOnWriteArrayList<>();
    Jobs.run(
        task, stages.size(), true, (index, worker) -> pages.addAll(stages.get(index).seal(worker)));
    return new PartitionSource(
        Partitions.inCache(layout, List.copyOf(pages)),
        mayRepeat,
        mayRepeat ? null : sieve,
        this::freeBefore,
        this::close);
  }

  private synchronized boolean hasSpilled() {
    return !parts.isEmpty();
  }

  private boolean suitsOneTable(GroupTable largest) {
    long otherGroups =
        stages.stream().mapToLong(stage -> stage.table().groupCount()).sum() - largest.groupCount();
    int maxToMerge = largest.isDirect() ? MAX_DIRECT_GROUPS_TO_MERGE : MAX_HASHED_GROUPS_TO_MERGE;
    return otherGroups <= maxToMerge && stages.stream().noneMatch(GroupingStage::hasPages);
  }

  private MorselSource mergeInto(GroupingStage largest, TaskContext task) {
    GroupTable table = largest.table();
    for (GroupingStage stage : stages) {
      if (stage != largest) {
        stage.table().drain(task, states -> table.add(states, task.scratch()));
        stage.close();
      }
    }
    if (layout.keyTypes().isEmpty() && table.groupCount() == 0) {
      table.add(layout.emptyStates(1), task.scratch());
    }
    largest.stopGrowing();
    return new RangeSource(
        table::groupCount,
        reader -> (from, count) -> table.states(from, count, reader.scratch()),
        this::close);
  }

  private MorselSource regroup(SpilledRows part, TaskContext task) {
    Grouping inner = new Grouping(layout, sieve, area, level + 1);
    GroupingStage stage = inner.newStage(task, null);
    part.forEach(0, part.chunkCount(), task, stage::push);
    part.close();
    stage.finish();
    return inner.finish(false, task);
  }

  private synchronized void freeBefore(int partition) {
    stages.forEach(stage -> stage.freeBefore(partition));
  }

  private synchronized void close() {
    stages.forEach(GroupingStage::close);
    parts.forEach(SpilledRows::close);
  }
}
