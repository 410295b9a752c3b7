package io.sluice.engine.catalog;

import io.sluice.engine.node.Cluster;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;

/// Publishes one version of the relations after another, and frees a dropped table once no snapshot
/// has it. Thread-safe.
public final class CatalogStore {
  private final Cluster cluster;
  private final ReentrantLock lock = new ReentrantLock();
  private final AtomicLong tableCount = new AtomicLong();
  private final Set<Snapshot> open = new HashSet<>();
  private final List<Table> dropped = new ArrayList<>();
  private Relations current = new Relations(Map.of(), Map.of());

  public CatalogStore(Cluster cluster) {
    this.cluster = cluster;
  }

  public Snapshot snapshot() {
    lock.lock();
    try {
      Snapshot snapshot = new Snapshot(this, current);
      open.add(snapshot);
      return snapshot;
    } finally {
      lock.unlock();
    }
  }

  /// Applies a statement's changes to the latest version: all of them, or none if it throws.
  public void commit(Consumer<Relations> change) {
    lock.lock();
    try {
      Relations next = new Relations(current.tables, current.views);
      change.accept(next);
      current.tables.values().stream().filter(table -> !next.contains(table)).forEach(dropped::add);
      current = next;
    } finally {
      lock.unlock();
    }
  }

  long newTableId() {
    return tableCount.incrementAndGet();
  }

  Cluster cluster() {
    return cluster;
  }

  /// Every commit belongs to a statement with a snapshot, so this also follows each of those.
  void release(Snapshot snapshot) {
    List<Table> unused;
    lock.lock();
    try {
      open.remove(snapshot);
      unused =
          dropped.stream()
              .filter(table -> open.stream().noneMatch(other -> other.contains(table)))
              .toList();
      dropped.removeAll(unused);
    } finally {
      lock.unlock();
    }
    unused.forEach(table -> cluster.drop(table.manifest()));
  }
}
