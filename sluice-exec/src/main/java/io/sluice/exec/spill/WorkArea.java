package io.sluice.exec.spill;

import io.sluice.data.memory.Grant;
import io.sluice.data.memory.MemoryAccount;
import io.sluice.exchange.spool.Spool;
import io.sluice.exchange.spool.SpoolFiles;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/// One operator's room on one node: its grant of memory, and temporary files for the rest.
/// Thread-safe.
public final class WorkArea implements AutoCloseable {
  private static final long MIN_FILE_BYTES = 4 << 20;

  private final Grant grant;
  private final Spool spool;
  private final Set<SpilledRows> open;

  /// @param maxBytes the session's `work_mem`
  public WorkArea(MemoryAccount memory, long maxBytes, SpoolFiles files) {
    this(
        memory.work().newGrant(maxBytes),
        new Spool(files, memory, MIN_FILE_BYTES, true),
        ConcurrentHashMap.newKeySet());
  }

  private WorkArea(Grant grant, Spool spool, Set<SpilledRows> open) {
    this.grant = grant;
    this.spool = spool;
    this.open = open;
  }

  /// The same files with a [part][Grant#newPart] of the memory. Only the whole is ever closed.
  public WorkArea part(long bytes) {
    return new WorkArea(grant.newPart(bytes), spool, open);
  }

  public Grant grant() {
    return grant;
  }

  /// An empty list, which is closed with the area if nobody closes it earlier.
  public SpilledRows newRows() {
    return new SpilledRows(spool, open);
  }

  public long spilledBytes() {
    return spool.writtenBytes();
  }

  /// Only after the operator's last task has ended.
  @Override
  public void close() {
    open.forEach(SpilledRows::close);
    grant.close();
  }
}
