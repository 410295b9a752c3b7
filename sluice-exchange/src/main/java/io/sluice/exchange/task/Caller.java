package io.sluice.exchange.task;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import java.util.concurrent.Semaphore;

/// A client's thread, platform or virtual, that waits for rows. It runs no task and holds no
/// permit.
public final class Caller implements Waiter {
  private final Semaphore wakeUps = new Semaphore(0);

  @Override
  public Urgency urgency() {
    return Urgency.URGENT;
  }

  @Override
  public void wake() {
    wakeUps.release();
  }

  /// Waits for [#wake].
  public void await() {
    try {
      wakeUps.acquire();
    } catch (InterruptedException interrupted) {
      throw cancelledBy(interrupted);
    }
  }

  /// An interrupt cancels the statement that its thread waits for, and stays set.
  public static SluiceException cancelledBy(Exception interrupted) {
    Thread.currentThread().interrupt();
    return new SluiceException(SqlState.QUERY_CANCELED, "canceling statement due to an interrupt")
        .causedBy(interrupted);
  }
}
