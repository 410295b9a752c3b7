package io.sluice.exec.sort;

import io.sluice.data.memory.Grant;

/// One task's part of a grant, for buffers that it can empty at any time.
final class Allowance {
  /// So much is never refused, which lets a small limit do its work under any `work_mem`.
  static final long SURE_BYTES = 1 << 20;

  private final Grant grant;
  private final int threads;
  private long grantedBytes;

  Allowance(Grant grant, int threads) {
    this.grant = grant;
    this.threads = threads;
  }

  /// Whether it may go on with buffers of this size, and with room for them to double. All tasks
  /// together leave half of the grant to whoever takes their rows.
  boolean covers(long heldBytes) {
    long needed = 3 * heldBytes;
    if (heldBytes <= SURE_BYTES || needed <= grantedBytes) {
      return true;
    }
    if (needed > grant.allowedBytes() / 2 / threads || !grant.tryAdd(needed - grantedBytes)) {
      return false;
    }
    grantedBytes = needed;
    return true;
  }

  void release() {
    grant.release(grantedBytes);
    grantedBytes = 0;
  }
}
