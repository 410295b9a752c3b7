package io.sluice.exec.aggregate;

import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.Chunk;
import io.sluice.exec.rows.LaterSource;
import io.sluice.exec.spi.ColumnCutoff;
import io.sluice.exec.spi.MorselSource;
import io.sluice.exec.spi.Operator;
import io.sluice.exec.spi.Sink;
import io.sluice.exec.spi.Stage;
import io.sluice.exec.spi.TaskContext;
import io.sluice.exec.spill.WorkArea;
import io.sluice.plan.Column;
import io.sluice.plan.Plan;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// An aggregate of folds, in any phase: it turns rows into states, leaves those to a [Grouping],
/// and turns the merged ones into its output.
///
/// If the numbers for its text keys stop growing, later rows go to a second grouping, by the text
/// itself. That one takes in the first one's groups at the end.
public final class HashAggregate implements Aggregation {
  /// One way to hold the keys, which all tasks share.
  private record Form(NumberedKeys keys, Grouping grouping, GroupOutput output) {}

  private final Plan.Aggregate node;
  private final List<Column> input;
  private final @Nullable ColumnCutoff wanted;
  private final WorkArea area;
  private @Nullable Form firstForm;
  private @Nullable Form textForm;
  private volatile @Nullable MorselSource groups;

  public HashAggregate(
      Plan.Aggregate node, List<Column> input, @Nullable ColumnCutoff wanted, WorkArea area) {
    this.wanted = wanted;
    this.node = node;
    this.input = input;
    this.area = area;
  }

  @Override
  public Sink sink() {
    return new Sink() {
      @Override
      public Stage newStage(TaskContext task) {
        return new Intake(task, null);
      }

      @Override
      public void finish(TaskContext task) {
        groups = combine(task);
      }
    };
  }

  /// For the partial phase, in place of the sink's stages: it puts out at once what does not fit in
  /// memory. The [#results] have the rest, once the sink has finished.
  public Operator passingOn() {
    return Intake::new;
  }

  @Override
  public MorselSource results() {
    return new LaterSource(() -> groups);
  }

  /// The first chunk settles it for all tasks.
  private synchronized Form firstForm(@Nullable Chunk first, TaskContext task) {
    if (firstForm == null) {
      firstForm = newForm(first, task);
    }
    return firstForm;
  }

  private synchronized Form textForm(TaskContext task) {
    if (textForm == null) {
      textForm = newForm(null, task);
    }
    return textForm;
  }

  private synchronized boolean hasTextForm() {
    return textForm != null;
  }

  private Form newForm(@Nullable Chunk first, TaskContext task) {
    NumberedKeys keys = new NumberedKeys(node.keys(), input, first, area, task);
    StateLayout layout = new StateLayout(keys.keys(), node.calls(), node.phase(), keys.input());
    Grouping grouping = new Grouping(layout, CountSieve.of(node, layout, wanted), area, 0);
    return new Form(keys, grouping, new GroupOutput(node, keys, layout));
  }

  private MorselSource combine(TaskContext task) {
    Form first = firstForm(null, task);
    if (!hasTextForm()) {
      return output(first, task);
    }
    Form text = textForm(task);
    if (node.phase() == Plan.Phase.PARTIAL) {
      return new PartsSource<>(List.of(first, text), this::output, () -> {});
    }
    GroupingStage stage = text.grouping().newStage(task, null);
    SourceCursor.forEach(
        first.grouping().finish(true, task),
        task,
        states -> stage.push(first.keys().decode(states, task.scratch())));
    stage.finish();
    first.keys().close();
    return output(text, task);
  }

  private MorselSource output(Form form, TaskContext task) {
    return form.output().over(form.grouping().finish(node.phase() == Plan.Phase.PARTIAL, task));
  }

  /// One task's way in.
  private final class Intake implements Stage {
    private final TaskContext task;
    private final @Nullable Stage next;
    private @Nullable Feed feed;

    Intake(TaskContext task, @Nullable Stage next) {
      this.task = task;
      this.next = next;
    }

    @Override
    public void push(Chunk chunk) {
      if (feed == null) {
        feed = new Feed(firstForm(chunk, task), task, next);
      }
      while (!feed.tryPush(chunk)) {
        feed.finish();
        feed = new Feed(textForm(task), task, next);
      }
    }

    @Override
    public void finish() {
      if (feed != null) {
        feed.finish();
      }
      if (next != null) {
        next.finish();
      }
    }
  }

  /// Takes one task's rows to one form.
  private static final class Feed {
    private final StateLayout layout;
    private final Scratch scratch;
    private final NumberedKeys.Encoder encoder;
    private final GroupingStage stage;

    Feed(Form form, TaskContext task, @Nullable Stage next) {
      layout = form.grouping().layout();
      scratch = task.scratch();
      encoder = form.keys().new Encoder(task);
      stage = form.grouping().newStage(task, next == null ? null : passOn(form, task, next));
    }

    /// Returns false if the keys get no more numbers.
    boolean tryPush(Chunk chunk) {
      Chunk encoded = encoder.encode(chunk, scratch);
      if (encoded != null) {
        stage.push(layout.statesOf(encoded, scratch));
      }
      return encoded != null;
    }

    void finish() {
      encoder.close();
      stage.finish();
    }

    private static Consumer<Chunk> passOn(Form form, TaskContext task, Stage next) {
      UnaryOperator<Chunk> converter = form.output().newConverter(task);
      return states -> next.push(converter.apply(states));
    }
  }
}
