package io.sluice.exec.window;

import io.sluice.data.memory.Allocator;
import io.sluice.data.vector.Chunk;
import io.sluice.exec.aggregate.Aggregates;
import io.sluice.exec.aggregate.Aggregation;
import io.sluice.exec.spi.MorselSource;
import io.sluice.exec.spi.QueryContext;
import io.sluice.exec.spi.Sink;
import io.sluice.exec.spi.Stage;
import io.sluice.exec.spi.TaskContext;
import io.sluice.exec.spill.WorkArea;
import io.sluice.plan.AggregateCall;
import io.sluice.plan.Column;
import io.sluice.plan.Plan;
import java.util.ArrayList;
import java.util.List;

/// Aggregates the rows of all nodes, without keys. Each node tells the others its partial states,
/// and all merge them in the same order, so that all round floats alike.
final class SpanningTotals {
  private final Aggregation partial;
  private final Aggregation merging;
  private final OtherNodes others;

  SpanningTotals(
      Plan.Aggregate node,
      List<Column> input,
      OtherNodes others,
      QueryContext query,
      WorkArea area) {
    this.others = others;
    List<Column> allStates = new ArrayList<>();
    List<AggregateCall> calls = new ArrayList<>();
    for (AggregateCall call : node.calls()) {
      int first = allStates.size();
      // No column of a plan has a negative id.
      Aggregates.stateTypes(call.function(), Column.types(call.arguments()))
          .forEach(type -> allStates.add(new Column(-1 - allStates.size(), "state", type)));
      calls.add(
          new AggregateCall(
              call.output(),
              call.function(),
              call.arguments(),
              false,
              call.filter(),
              List.of(),
              List.copyOf(allStates.subList(first, allStates.size())),
              call.position()));
    }
    partial =
        Aggregation.of(
            new Plan.Aggregate(node.input(), List.of(), calls, Plan.Phase.PARTIAL),
            input,
            null,
            query,
            area);
    merging =
        Aggregation.of(
            new Plan.Aggregate(node.input(), List.of(), calls, Plan.Phase.FINAL),
            allStates,
            null,
            query,
            area);
  }

  Sink sink() {
    Sink own = partial.sink();
    return new Sink() {
      @Override
      public Stage newStage(TaskContext task) {
        return own.newStage(task);
      }

      @Override
      public void finish(TaskContext task) {
        own.finish(task);
        others.tell(readAll(partial.results(), task));
      }
    };
  }

  /// To be opened once all nodes have told their states.
  MorselSource results() {
    return new PreparedSource(this::merge, merging.results());
  }

  private void merge(TaskContext task) {
    Sink sink = merging.sink();
    Stage stage = sink.newStage(task);
    others.told().forEach(states -> states.forEach(stage::push));
    stage.finish();
    sink.finish(task);
  }

  private static List<Chunk> readAll(MorselSource source, TaskContext task) {
    List<Chunk> chunks = new ArrayList<>();
    int morselCount = source.open(task);
    MorselSource.Reader reader = source.newReader(task);
    for (int morsel = 0; morsel < morselCount; morsel++) {
      reader.start(morsel);
      for (Chunk chunk; (chunk = reader.next()) != null; ) {
        chunks.add(chunk.copy(0, chunk.rowCount(), Allocator.HEAP));
      }
    }
    reader.close();
    source.close();
    return chunks;
  }
}
