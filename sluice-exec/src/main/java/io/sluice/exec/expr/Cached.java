package io.sluice.exec.expr;

import io.sluice.data.memory.Lease;
import io.sluice.data.memory.MemoryAccount;
import io.sluice.data.memory.Scratch;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Vector;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Computes a costly body once for each distinct list of arguments that a task meets, as far as a
/// bounded cache allows.
///
/// @param slots where the body finds the arguments. It reads nothing else.
record Cached(List<Node> arguments, List<Integer> slots, Node body, SqlType type) implements Node {
  /// The share of the free memory that one cache may take.
  private static final int MEMORY_DIVISOR = 32;

  @Override
  public Vector evaluate(Rows rows) {
    Vector[] vectors = new Vector[arguments.size()];
    Arrays.setAll(vectors, i -> arguments.get(i).evaluate(rows));
    Workspace workspace = rows.workspace();
    Caller caller =
        workspace.state(this) instanceof Caller known ? known : new Caller(this, workspace);
    workspace.setState(this, caller);
    return caller.call(new Chunk(vectors, rows.count()), rows);
  }

  private static long textBytes(int count, Vector... vectors) {
    long bytes = 0;
    for (Vector vector : vectors) {
      bytes += vector instanceof TextVector text ? text.byteCount(0, count) : 0;
    }
    return bytes;
  }

  /// One task's.
  private static final class Caller {
    private final Cached node;
    private final MemoryAccount memory;
    private final Lease lease;
    private final CacheJudge judge = new CacheJudge();
    private @Nullable CallCache cache;

    Caller(Cached node, Workspace workspace) {
      this.node = node;
      memory = workspace.query().memory();
      lease = workspace.query().newLease();
    }

    Vector call(Chunk arguments, Rows rows) {
      Vector results = null;
      boolean isIntact = false;
      try {
        if (!judge.callsDirectly(arguments.rowCount())) {
          results = lookUp(arguments, rows);
          isIntact = results != null;
        } else {
          results = compute(arguments, rows);
          isIntact = true;
        }
      } finally {
        // After an error some entries have no result, and the caller may go on with other rows.
        if (cache != null
            && (!isIntact || judge.callsAreCheap() || lease.heldBytes() > maxBytes())) {
          cache = null;
          lease.close();
          judge.endTry();
        }
      }
      return results == null ? compute(arguments, rows) : results;
    }

    /// Null if the cache cannot take these rows.
    private @Nullable Vector lookUp(Chunk arguments, Rows rows) {
      int count = arguments.rowCount();
      long keyBytes = textBytes(count, arguments.columns());
      Chunk keys = CallCache.keysOf(arguments);
      if (keyBytes + (long) count * Long.BYTES * (keys.columns().length + 1) > maxBytes()) {
        return null;
      }
      if (cache == null) {
        cache = new CallCache(keys, node.type, lease);
      }
      Scratch scratch = rows.scratch();
      int[] entries = scratch.ints(count);
      int[] newRows = scratch.ints(count);
      int added = cache.find(keys, entries, newRows, scratch);
      judge.lookedUp(count, added < 0 ? count : added, keys.columns().length, keyBytes);
      if (added > 0) {
        Vector fresh = compute(arguments.gather(newRows, added, scratch), rows);
        if (textBytes(added, fresh) > maxBytes()) {
          judge.discarded(added);
          return null;
        }
        cache.addResults(fresh, added);
      }
      return added < 0 ? null : cache.results(entries, count, scratch);
    }

    private Vector compute(Chunk arguments, Rows outer) {
      Rows rows = outer.unrelated(arguments.rowCount());
      for (int i = 0; i < node.slots.size(); i++) {
        rows.keep(node.slots.get(i), arguments.column(i));
      }
      long start = System.nanoTime();
      Vector results = node.body.evaluate(rows);
      judge.called(arguments.rowCount(), System.nanoTime() - start);
      return results;
    }

    private long maxBytes() {
      return Math.min(judge.maxBytes(), memory.availableBytes() / MEMORY_DIVISOR);
    }
  }
}
