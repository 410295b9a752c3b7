package io.sluice.exec.rows;

import io.sluice.data.vector.Chunk;
import io.sluice.exec.spi.MorselSource;
import io.sluice.exec.spi.TaskContext;
import java.io.Reader;
import org.jspecify.annotations.Nullable;

/// The morsels of one source, and then those of another.
public final class JoinedSources implements MorselSource {
  private final MorselSource first;
  private final MorselSource second;
  private int firstCount;

  public JoinedSources(MorselSource first, MorselSource second) {
    this.first = first;
    this.second = second;
  }

  @Override
  public int open(TaskContext task) {
    firstCount = first.open(task);
    return firstCount + second.open(task);
  }

  @Override
  public Reader newReader(TaskContext task) {
    Reader ofFirst = first.newReader(task);
    Reader ofSecond = second.newReader(task);
    return new Reader() {
      private Reader current = ofFirst;

      @Override
      public void start(int morsel) {
        current = morsel < firstCount ? ofFirst : ofSecond;
        current.start(morsel < firstCount ? morsel : morsel - firstCount);
      }

      @Override
      public @Nullable Chunk next() {
        return current.next();
      }

      @Override
      public void close() {
        ofFirst.close();
        ofSecond.close();
      }
    };
  }

  @Override
  public void close() {
    first.close();
    second.close();
  }
}
