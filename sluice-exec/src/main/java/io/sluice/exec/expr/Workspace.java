package io.sluice.exec.expr;

import io.sluice.data.memory.Allocator;
import io.sluice.data.memory.Scratch;
import io.sluice.exec.spi.TaskContext;
import java.util.IdentityHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// What nodes keep for one task from chunk to chunk.
final class Workspace {
  private final Scratch scratch;
  private final Supplier<Allocator> newLastingAllocator;
  private final IdentityHashMap<Node, Object> states = new IdentityHashMap<>(4);
  private @Nullable Allocator lastingAllocator;

  Workspace(Scratch scratch, Supplier<Allocator> newLastingAllocator) {
    this.scratch = scratch;
    this.newLastingAllocator = newLastingAllocator;
  }

  static Workspace of(TaskContext task) {
    return new Workspace(task.scratch(), () -> task.query().newLease());
  }

  Scratch scratch() {
    return scratch;
  }

  /// For arrays that last as long as the query.
  Allocator lastingAllocator() {
    if (lastingAllocator == null) {
      lastingAllocator = newLastingAllocator.get();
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
