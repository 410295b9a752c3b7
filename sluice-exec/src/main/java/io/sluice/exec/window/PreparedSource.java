package io.sluice.exec.window;

import io.sluice.exec.spi.MorselSource;
import io.sluice.exec.spi.TaskContext;
import java.util.function.Consumer;

/// A source that has some work to do before it opens.
record PreparedSource(Consumer<TaskContext> preparation, MorselSource source)
    implements MorselSource {
  @Override
  public int open(TaskContext task) {
    preparation.accept(task);
    return source.open(task);
  }

  @Override
  public Reader newReader(TaskContext task) {
    return source.newReader(task);
  }

  @Override
  public void close() {
    source.close();
  }
}
