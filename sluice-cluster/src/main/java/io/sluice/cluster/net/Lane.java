package io.sluice.cluster.net;

import io.netty.buffer.ByteBuf;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/// Takes one peer's frames off the event loop, and has them handled one at a time and in order. It
/// holds a thread only while it has work.
final class Lane {
  /// What a frame weighs in the queue however short it is.
  private static final int OVERHEAD_BYTES = 128;

  /// None of these may throw.
  interface Handler {
    void opened();

    /// Borrows the frame. What it returns runs on the same thread while the lane moves on, which
    /// spares a request a second hand-off.
    @Nullable Runnable take(ByteBuf frame);

    /// The lane has closed, and some of its work may still run.
    void closing();

    /// All its work has ended.
    void ended();
  }

  private final Executor threads;
  private final Line line;
  private final Handler handler;
  private final Deque<ByteBuf> queue = new ArrayDeque<>();
  private long queuedBytes;
  private boolean isPaused;
  private boolean isClosed;

  // Both start out as the thread of `open` will find them.
  private boolean isDraining = true;
  private int workerCount = 1;

  Lane(Executor threads, Line line, Handler handler) {
    this.threads = threads;
    this.line = line;
    this.handler = handler;
  }

  void open() {
    threads.execute(
        () -> {
          handler.opened();
          drain();
        });
  }

  /// Takes the frame over.
  void add(ByteBuf frame) {
    synchronized (this) {
      if (isClosed) {
        frame.release();
        return;
      }
      queue.add(frame);
      weigh(frame.readableBytes() + OVERHEAD_BYTES);
      if (isDraining) {
        return;
      }
      isDraining = true;
      workerCount++;
    }
    threads.execute(this::drain);
  }

  /// Drops the frames that wait. It is called once.
  void close() {
    synchronized (this) {
      isClosed = true;
      queue.forEach(ByteBuf::release);
      queue.clear();
      workerCount++;
    }
    threads.execute(
        () -> {
          handler.closing();
          leave();
        });
  }

  private void drain() {
    try {
      for (ByteBuf frame = next(); frame != null; frame = next()) {
        Runnable slow = handler.take(frame);
        frame.release();
        if (slow != null) {
          handOver();
          slow.run();
          return;
        }
      }
    } finally {
      leave();
    }
  }

  private synchronized @Nullable ByteBuf next() {
    ByteBuf frame = queue.poll();
    isDraining = frame != null;
    if (frame != null) {
      weigh(-frame.readableBytes() - OVERHEAD_BYTES);
    }
    return frame;
  }

  private void handOver() {
    synchronized (this) {
      isDraining = !queue.isEmpty();
      if (!isDraining) {
        return;
      }
      workerCount++;
    }
    threads.execute(this::drain);
  }

  private void leave() {
    synchronized (this) {
      if (--workerCount > 0 || !isClosed) {
        return;
      }
    }
    handler.ended();
  }

  private void weigh(int bytes) {
    queuedBytes += bytes;
    if (isPaused
        ? queuedBytes < Limits.MAX_UNDELIVERED_BYTES / 2
        : queuedBytes > Limits.MAX_UNDELIVERED_BYTES) {
      isPaused = !isPaused;
      line.setReading(!isPaused);
    }
  }
}
