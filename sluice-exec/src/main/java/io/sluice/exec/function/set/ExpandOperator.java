package io.sluice.exec.function.set;

import static java.util.Objects.requireNonNull;

import io.sluice.data.error.SluiceException;
import io.sluice.data.memory.Scratch;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.LaneVectorBuilder;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.VectorBuilder;
import io.sluice.exec.function.kernel.Arguments;
import io.sluice.exec.rows.Rows;
import io.sluice.exec.spi.ForwardingStage;
import io.sluice.exec.spi.Operator;
import io.sluice.exec.spi.Stage;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.Column;
import io.sluice.plan.Plan;
import io.sluice.plan.SetCall;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Runs a [Plan.Expand]. However large a set is, it passes through one chunk at a time.
public final class ExpandOperator implements Operator {
  /// About the most text that a chunk repeats, since whoever keeps its rows copies each of them.
  private static final int REPEATED_BYTES = 1 << 25;

  private final Plan.Expand node;
  private final List<Column> input;
  private final List<Column> kept;
  private final int[] keptPositions;
  private final Map<SetCall, SetKernel> kernels = new HashMap<>();

  /// Of the input, only the `kept` columns are put out.
  public ExpandOperator(Plan.Expand node, List<Column> input, List<Column> kept) {
    this.node = node;
    this.input = input;
    this.kept = kept;
    keptPositions = Rows.positions(kept, input);
    node.calls().forEach(call -> kernels.put(call, SetFunctions.kernel(call.function())));
  }

  public List<Column> output() {
    List<Column> output = new ArrayList<>(kept);
    List<Column> all = node.output();
    output.addAll(all.subList(node.input().output().size(), all.size()));
    return output;
  }

  @Override
  public Stage newStage(TaskContext task, Stage following) {
    return new ForwardingStage(following) {
      @Override
      public void push(Chunk chunk) {
        new Expansion(chunk, task, next).run();
      }
    };
  }

  /// One call's part in the expansion of a chunk.
  private final class Call {
    final VectorBuilder values;
    private final SetKernel.Reader reader;
    private final boolean @Nullable [] emptyRows;
    private final int offset;
    private boolean hasMore;

    Call(SetCall call, Chunk chunk, TaskContext task) {
      SetKernel kernel = requireNonNull(kernels.get(call));
      Arguments in =
          new Arguments(
              chunk.select(Rows.positions(call.arguments(), input)).columns(),
              call.arguments().stream().map(Column::type).toList(),
              call.output().type(),
              chunk.rowCount(),
              task.scratch(),
              task.query().clock(),
              task::checkpoint);
      values = VectorBuilder.of(in.resultType(), task.scratch(), Chunk.MAX_ROWS);
      reader = kernel.open(in);
      emptyRows = kernel.isStrict() ? in.nulls() : null;
      offset = call.position().offset();
    }

    int read(int row, boolean isFirst, int most) {
      try {
        if (isFirst) {
          hasMore = emptyRows == null || !emptyRows[row];
          if (hasMore) {
            reader.start(row);
          }
        }
        int count = hasMore ? reader.read(most, values) : 0;
        hasMore = count == most;
        return count;
      } catch (SluiceException e) {
        throw e.at(offset);
      }
    }
  }

  private final class Expansion {
    private final Chunk repeated;
    private final TaskContext task;
    private final Stage next;
    private final List<Call> calls;
    private final @Nullable LaneVectorBuilder ordinals;
    private final int[] sources;
    private int size;
    private long bytes;

    Expansion(Chunk chunk, TaskContext task, Stage next) {
      this.task = task;
      this.next = next;
      repeated = chunk.select(keptPositions);
      calls = node.calls().stream().map(call -> new Call(call, chunk, task)).toList();
      ordinals =
          node.ordinality() == null
              ? null
              : new LaneVectorBuilder(SqlType.BIGINT, task.scratch(), Chunk.MAX_ROWS);
      sources = task.scratch().ints(Chunk.MAX_ROWS);
    }

    void run() {
      for (int row = 0; row < repeated.rowCount(); row++) {
        expand(row);
      }
      if (size > 0) {
        emit();
      }
    }

    private void expand(int row) {
      long rowBytes = 0;
      for (Vector column : repeated.columns()) {
        rowBytes += column instanceof TextVector text ? text.end(row) - text.start(row) : 0;
      }
      int mostAtOnce =
          rowBytes == 0 ? Chunk.MAX_ROWS : (int) Math.ceilDiv(REPEATED_BYTES, rowBytes);
      long done = 0;
      boolean hasMore = true;
      while (hasMore) {
        int most = Math.min(Chunk.MAX_ROWS - size, mostAtOnce);
        int count = 0;
        for (Call call : calls) {
          count = Math.max(count, call.read(row, done == 0, most));
        }
        Arrays.fill(sources, size, size + count, row);
        size += count;
        for (Call call : calls) {
          while (call.values.size() < size) {
            call.values.appendNull();
          }
        }
        if (ordinals != null) {
          ordinals.appendSequence(done + 1, 1, count);
        }
        done += count;
        bytes += count * rowBytes;
        hasMore = count == most;
        if (size == Chunk.MAX_ROWS || bytes >= REPEATED_BYTES) {
          emit();
        }
      }
    }

    private void emit() {
      Scratch scratch = task.scratch();
      int mark = scratch.mark();
      List<Vector> columns =
          new ArrayList<>(List.of(repeated.gather(sources, size, scratch).columns()));
      calls.forEach(call -> columns.add(call.values.build()));
      if (ordinals != null) {
        columns.add(ordinals.build());
      }
      next.push(new Chunk(columns.toArray(Vector[]::new), size));
      scratch.release(mark);
      calls.forEach(call -> call.values.clear());
      if (ordinals != null) {
        ordinals.clear();
      }
      size = 0;
      bytes = 0;
      task.checkpoint();
    }
  }
}
