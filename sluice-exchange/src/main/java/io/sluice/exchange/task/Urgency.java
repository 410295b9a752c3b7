package io.sluice.exchange.task;

/// How much someone downstream is waiting for a task or a link.
public enum Urgency {
  NONE,
  /// Its pipeline owes the frontier of a starved output, so it ignores the published budget.
  DEMANDED,
  /// It also holds that pipeline's minimum. It never waits for room, and starves what it reads.
  URGENT
}
