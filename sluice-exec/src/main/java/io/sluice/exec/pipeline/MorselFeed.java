package io.sluice.exec.pipeline;

import static java.util.Objects.requireNonNull;

import io.sluice.data.vector.Chunk;
import io.sluice.exchange.BatchIndex;
import io.sluice.exchange.Signal;
import io.sluice.exec.spi.MorselSource;
import io.sluice.exec.spi.TaskContext;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Deals the morsels of a [MorselSource] to tasks, each as one batch.
public final class MorselFeed implements Source {
  private final Supplier<MorselSource> newSource;
  private final @Nullable Lanes lanes;
  private final AtomicInteger nextMorsel = new AtomicInteger();
  private final AtomicInteger finishedMorsels = new AtomicInteger();
  private @Nullable MorselSource source;
  private volatile int morselCount;
  private int firstTurn;
  private int turnEvery = 1;
  private boolean isBackwards;

  /// Null unless the source has said whose turn each morsel is.
  private int @Nullable [] ownMorsels;

  /// Where one node's morsels stand among those of all nodes. Each is a lane of its own.
  public record Lanes(int count, List<Integer> ofMorsel) {}

  /// The source is made when the pipeline starts, so it can use what earlier pipelines found.
  public MorselFeed(Supplier<MorselSource> newSource, @Nullable Lanes lanes) {
    this.newSource = newSource;
    this.lanes = lanes;
  }

  /// Skips all morsels but every so many, for a source that several nodes have alike.
  public MorselFeed takingTurns(int first, int every) {
    firstTurn = first;
    turnEvery = every;
    return this;
  }

  /// Begins with the last morsel, for rows that need no order and a feed that takes no turns.
  public MorselFeed backwardsIf(boolean condition) {
    isBackwards = condition;
    return this;
  }

  @Override
  public int open(TaskContext task) {
    source = newSource.get();
    int count = source.open(task);
    int[] turns = turnEvery == 1 ? null : source.turns();
    if (turns != null) {
      ownMorsels =
          IntStream.range(0, count).filter(each -> turns[each] % turnEvery == firstTurn).toArray();
    }
    morselCount =
        ownMorsels == null ? Math.ceilDiv(count - firstTurn, turnEvery) : ownMorsels.length;
    return morselCount;
  }

  @Override
  public Reader newReader(TaskContext task) {
    MorselSource.Reader reader = requireNonNull(source).newReader(task);
    return new Reader() {
      private int morsel = -1;
      private @Nullable Chunk chunk;

      @Override
      public Signal next() {
        chunk = morsel < 0 ? null : reader.next();
        if (chunk != null) {
          return Signal.CHUNK;
        }
        if (morsel >= 0) {
          finishedMorsels.incrementAndGet();
        }
        morsel = Math.min(nextMorsel.getAndIncrement(), morselCount);
        if (morsel == morselCount) {
          return Signal.END;
        }
        reader.start(isBackwards ? morselCount - 1 - morsel : ofSource());
        return Signal.BATCH_ADVANCED;
      }

      @Override
      public Chunk chunk() {
        return requireNonNull(chunk);
      }

      @Override
      public long batchNumber() {
        return morsel;
      }

      @Override
      public BatchIndex batchIndex() {
        return lanes == null
            ? new BatchIndex(0, ofSource())
            : new BatchIndex(lanes.ofMorsel().get(ofSource()), 0);
      }

      private int ofSource() {
        return ownMorsels == null ? firstTurn + morsel * turnEvery : ownMorsels[morsel];
      }

      @Override
      public void close() {
        reader.close();
      }
    };
  }

  @Override
  public void close() {
    if (source != null) {
      source.close();
    }
  }

  @Override
  public double fractionRead() {
    return Math.min(1, finishedMorsels.get() / (double) Math.max(morselCount, 1));
  }
}
