package io.sluice.exchange.task;

/// A task or a link, as an exchange sees it.
public interface Waiter {
  /// Asked under an exchange's lock, so it takes none. Whoever raises it wakes the waiter.
  Urgency urgency();

  /// Says that it is worth trying again. Never called under an exchange's lock.
  void wake();
}
