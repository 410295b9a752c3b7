package io.sluice.exec.expr;

import io.sluice.data.memory.Scratch;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.VectorBuilder;
import io.sluice.exec.spi.ForwardingStage;
import io.sluice.exec.spi.Operator;
import io.sluice.exec.spi.Stage;
import io.sluice.exec.spi.TaskContext;
import java.util.ArrayList;
import java.util.List;

/// Gives a projection one row at a time, for calls whose effects the next row must see.
public record RowByRow(Operator projection, List<SqlType> outputTypes) implements Operator {
  @Override
  public Stage newStage(TaskContext task, Stage following) {
    List<VectorBuilder> builders = new ArrayList<>();
    Stage oneRow =
        projection.newStage(
            task,
            new ForwardingStage(following) {
              @Override
              public void push(Chunk row) {
                for (int i = 0; i < builders.size(); i++) {
                  builders.get(i).append(row.column(i), 0, 1);
                }
              }
            });
    return new ForwardingStage(following) {
      @Override
      public void push(Chunk chunk) {
        // The builders outlive each row's use of the task's scratch.
        try (Scratch results = new Scratch(task.query().memory())) {
          builders.clear();
          outputTypes.forEach(
              type -> builders.add(VectorBuilder.of(type, results, chunk.rowCount())));
          for (int row = 0; row < chunk.rowCount(); row++) {
            int mark = task.scratch().mark();
            oneRow.push(chunk.copy(row, 1, task.scratch()));
            task.scratch().release(mark);
          }
          next.push(
              new Chunk(
                  builders.stream().map(VectorBuilder::build).toArray(Vector[]::new),
                  chunk.rowCount()));
        }
      }
    };
  }
}
