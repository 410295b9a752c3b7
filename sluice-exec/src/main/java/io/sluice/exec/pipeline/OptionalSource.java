package io.sluice.exec.pipeline;

import io.sluice.exec.rows.ChunkList;
import io.sluice.exec.spi.TaskContext;
import java.util.List;
import java.util.function.BooleanSupplier;

/// A source that may turn out to have nothing to give by the time its pipeline starts. Then it is
/// not read at all, and takes one task.
public final class OptionalSource implements Source {
  private final BooleanSupplier isNeeded;
  private final Source optional;
  private Source chosen = new MorselFeed(() -> new ChunkList(List.of(), () -> {}), null);

  public OptionalSource(BooleanSupplier isNeeded, Source optional) {
    this.isNeeded = isNeeded;
    this.optional = optional;
  }

  @Override
  public int open(TaskContext task) {
    if (isNeeded.getAsBoolean()) {
      chosen = optional;
    }
    return chosen.open(task);
  }

  @Override
  public Reader newReader(TaskContext task) {
    return chosen.newReader(task);
  }

  @Override
  public void close() {
    optional.close();
  }
}
