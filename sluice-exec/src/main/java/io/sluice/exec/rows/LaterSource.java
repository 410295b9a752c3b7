package io.sluice.exec.rows;

import static java.util.Objects.requireNonNull;

import io.sluice.exec.spi.MorselSource;
import io.sluice.exec.spi.TaskContext;
import java.io.Reader;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// The source that a sink makes when it finishes.
///
/// @param source gives null until then
public record LaterSource(Supplier<@Nullable MorselSource> source) implements MorselSource {
  @Override
  public int open(TaskContext task) {
    return requireNonNull(source.get()).open(task);
  }

  @Override
  public Reader newReader(TaskContext task) {
    return requireNonNull(source.get()).newReader(task);
  }

  @Override
  public void close() {
    // Until the sink has finished, its tasks may still be using their memory.
    MorselSource made = source.get();
    if (made != null) {
      made.close();
    }
  }
}
