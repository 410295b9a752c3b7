package io.sluice.exec.expr;

import static java.util.Objects.requireNonNull;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.memory.Allocator;
import io.sluice.data.memory.Scratch;
import io.sluice.exec.spi.QueryContext;
import io.sluice.exec.spi.TaskContext;
import java.util.IdentityHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/// What nodes keep for one task from chunk to chunk.
final class Workspace {
  /// How often work outside a task, which nothing can cancel, may pass a checkpoint.
  private static final int CHECKPOINTS_OF_CONSTANTS = 20;

  private final Scratch scratch;
  private final Runnable checkpoint;
  private final @Nullable QueryContext query;
  private final IdentityHashMap<Node, Object> states = new IdentityHashMap<>(4);
  private @Nullable Allocator lastingAllocator;

  private Workspace(Scratch scratch, @Nullable QueryContext query, Runnable checkpoint) {
    this.checkpoint = checkpoint;
    this.scratch = scratch;
    this.query = query;
  }

  static Workspace of(TaskContext task) {
    return new Workspace(task.scratch(), task.query(), task::checkpoint);
  }

  /// Long work raises 57014 here, and so is left to a task.
  static Workspace forConstants(Scratch scratch) {
    AtomicInteger passed = new AtomicInteger();
    return new Workspace(
        scratch,
        null,
        () -> {
          if (passed.incrementAndGet() > CHECKPOINTS_OF_CONSTANTS) {
            throw new SluiceException(
                SqlState.QUERY_CANCELED, "a constant takes too long to compute");
          }
        });
  }

  Runnable checkpoint() {
    return checkpoint;
  }

  /// Only within a task.
  QueryContext query() {
    return requireNonNull(query);
  }

  Scratch scratch() {
    return scratch;
  }

  /// For arrays that last as long as the query.
  Allocator lastingAllocator() {
    if (lastingAllocator == null) {
      lastingAllocator = query == null ? Allocator.HEAP : query.newLease();
    }
    return lastingAllocator;
  }

  @Nullable Object state(Node node) {
    return states.get(node);
  }

  void setState(Node node, Object state) {
    states.put(node, state);
  }
}
