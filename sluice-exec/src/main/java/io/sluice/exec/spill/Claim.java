package io.sluice.exec.spill;

import io.sluice.data.memory.Grant;
import io.sluice.exec.spi.QueryContext;

/// One task's part of an operator's [Grant]. For one thread at a time.
public final class Claim implements AutoCloseable {
  /// With less, a task could not hold one chunk.
  public static final long LEAST_BYTES = 256 << 10;

  private final Grant grant;
  private final int taskCount;
  private long heldBytes;

  public Claim(WorkArea area, QueryContext query) {
    grant = area.grant();
    taskCount = query.threads();
  }

  /// What a task would get if all asked alike.
  public long fairBytes() {
    return Math.max(grant.allowedBytes() / taskCount, LEAST_BYTES);
  }

  public long heldBytes() {
    return heldBytes;
  }

  /// Holds so many bytes in all, or as many as before. Half of a fair share is never refused, so
  /// that the tasks that took more are the ones to give way.
  public boolean tryHold(long bytes) {
    if (bytes > Math.max(heldBytes, LEAST_BYTES)) {
      if (grant.tryAdd(bytes - heldBytes)) {
        heldBytes = bytes;
      } else if (bytes > fairBytes() / 2) {
        return false;
      }
    }
    hold(bytes);
    return true;
  }

  /// Holds so many bytes in all, whatever the grant allows.
  public void hold(long bytes) {
    if (bytes != heldBytes) {
      grant.add(bytes - heldBytes);
      heldBytes = bytes;
    }
  }

  @Override
  public void close() {
    hold(0);
  }
}
