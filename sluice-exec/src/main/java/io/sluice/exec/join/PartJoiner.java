package io.sluice.exec.join;

import static java.util.Objects.requireNonNull;

import io.sluice.data.memory.Lease;
import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Nulls;
import io.sluice.exec.rows.Rows;
import io.sluice.exec.spi.Stage;
import io.sluice.exec.spi.TaskContext;
import io.sluice.exec.spill.SpilledPartitions;
import io.sluice.exec.spill.SpilledRows;
import io.sluice.plan.Column;
import io.sluice.plan.JoinKind;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// One task's way to join spilled left rows with their part of the build.
///
/// Each block of the part becomes a table in turn, and all the rows probe it. Where the kind asks
/// whether a row has had a match, the rows are written again after each block, sorted by that.
final class PartJoiner {
  /// The lists of the rows that go on to the next block.
  private static final int UNMATCHED = 0;

  private static final int MATCHED_OR_UNKNOWN = 1;

  private final SpilledBuild build;
  private final JoinShape shape;
  private final KeyDealer dealer;
  private final @Nullable Residual residual;
  private final TaskContext task;
  private final Scratch scratch;
  private final Stage next;

  /// One block's treatment of a chunk.
  @FunctionalInterface
  private interface Pass {
    void push(Chunk left, boolean isFromSecondList, SpilledPartitions.@Nullable Writer onward);
  }

  PartJoiner(SpilledBuild build, @Nullable Residual residual, TaskContext task, Stage next) {
    this.build = build;
    this.residual = residual;
    this.task = task;
    this.next = next;
    shape = build.shape;
    dealer = new KeyDealer(shape, shape.leftKeys());
    scratch = task.scratch();
  }

  /// @param later takes the pieces of work that has to be cut first
  void join(Backlog.Work work, Consumer<Backlog.Work> later) {
    SpilledRows rows = work.rows();
    BuildPart part = work.part();
    if (!part.children().isEmpty()) {
      List<SpilledRows> pieces =
          dealer.split(rows, part.level(), newLists(part.children().size()), task);
      for (int i = 0; i < pieces.size(); i++) {
        later.accept(new Backlog.Work(pieces.get(i), part.children().get(i)));
      }
      return;
    }
    JoinKind kind = shape.kind();
    if (rows.rowCount() > 0 && part.blocks().isEmpty()) {
      pushAll(rows, build.resident.newProbe(residual, task, next)::push);
    } else if (part.blocks().size() == 1 || kind.dropsUnmatchedLeft() && kind != JoinKind.SEMI) {
      for (Block block : rows.rowCount() > 0 ? part.blocks() : List.<Block>of()) {
        withTable(block, table -> pushAll(rows, table.newProbe(residual, task, next)::push));
      }
    } else {
      joinInTurns(rows, part.blocks());
    }
    rows.close();
  }

  private void joinInTurns(SpilledRows rows, List<Block> blocks) {
    List<SpilledRows> lists = List.of(rows);
    for (int i = 0;
        i < blocks.size() && lists.stream().anyMatch(list -> list.rowCount() > 0);
        i++) {
      List<SpilledRows> current = lists;
      SpilledPartitions onward = i + 1 < blocks.size() ? newLists(2) : null;
      SpilledPartitions.Writer writer = onward == null ? null : onward.newWriter(task.query());
      withTable(
          blocks.get(i),
          table -> {
            Pass pass = shape.kind().outputsRight() ? pairPass(table) : existencePass(table);
            for (SpilledRows list : current) {
              boolean isSecond = list != current.get(UNMATCHED);
              pushAll(list, chunk -> pass.push(chunk, isSecond, writer));
              list.close();
            }
          });
      if (onward != null && writer != null) {
        writer.flush();
        lists = onward.parts();
      }
    }
    lists.forEach(SpilledRows::close);
  }

  /// Every row meets every block. Those that are still unmatched after the last come out padded.
  private Pass pairPass(JoinTable table) {
    PairProbe probe = table.newPairProbe(residual, task, next);
    return (left, hadMatch, onward) -> {
      boolean[] matched = scratch.booleans(left.rowCount());
      Arrays.fill(matched, 0, left.rowCount(), hadMatch);
      probe.pushMatches(left, matched);
      if (onward == null) {
        probe.pushUnmatched(left, matched);
      } else {
        onward.addTo(listsOf(matched, Rows.all(), left.rowCount()), left, scratch);
      }
    };
  }

  /// A row goes on only while a later block could change its verdict.
  private Pass existencePass(JoinTable table) {
    ExistenceProbe probe = table.newExistenceProbe(residual, task, next);
    int nullAwareKey = shape.isNullAware() ? shape.leftKeys()[shape.join.keys().size() - 1] : -1;
    return (left, wasUnknown, onward) -> {
      int count = left.rowCount();
      ExistenceProbe.Verdicts found = probe.search(left);
      boolean[] unknown = scratch.booleans(count);
      boolean[] isSettled = scratch.booleans(count);
      for (int row = 0; row < count; row++) {
        unknown[row] = !found.matched()[row] && (wasUnknown || found.isUnknown(row));
        isSettled[row] =
            onward == null
                || found.matched()[row]
                || unknown[row] && left.column(nullAwareKey).isNull(row);
      }
      int[] rows = scratch.ints(count);
      int settled = Rows.select(isSettled, true, 0, count, rows);
      if (settled > 0) {
        probe.pushVerdicts(
            left.gather(rows, settled, scratch),
            new ExistenceProbe.Verdicts(
                requireNonNull(Nulls.gather(found.matched(), rows, settled, scratch)),
                Nulls.gather(unknown, rows, settled, scratch)));
      }
      if (onward != null && settled < count) {
        int open = Rows.select(isSettled, false, 0, count, rows);
        onward.addTo(listsOf(unknown, rows, open), left.gather(rows, open, scratch), scratch);
      }
    };
  }

  private int[] listsOf(boolean[] flags, int[] rows, int count) {
    int[] lists = scratch.ints(count);
    for (int i = 0; i < count; i++) {
      lists[i] = flags[rows[i]] ? MATCHED_OR_UNKNOWN : UNMATCHED;
    }
    return lists;
  }

  private void withTable(Block block, Consumer<JoinTable> action) {
    try (Lease lease = task.query().memory().newLease()) {
      Chunk rows = Block.load(List.of(block), shape.build, task, lease);
      long spareBytes = (build.layout.roomBytes() - lease.heldBytes()) / 2;
      JoinTable table = new JoinTable(shape, rows, spareBytes, build.memory, task, lease);
      action.accept(table);
      boolean[] matched = table.matchedRows();
      if (matched != null) {
        block.addMarks(matched, lease);
      }
    }
  }

  private void pushAll(SpilledRows rows, Consumer<Chunk> action) {
    rows.forEach(0, rows.chunkCount(), task, action);
  }

  private SpilledPartitions newLists(int count) {
    return new SpilledPartitions(
        build.memory.area, Column.types(shape.left), count, 0, build.layout.bufferBytes());
  }
}
