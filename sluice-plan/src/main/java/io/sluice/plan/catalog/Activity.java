package io.sluice.plan.catalog;

import java.util.List;

/// What a database is doing now, as far as one user may see and stop it. Thread-safe.
public interface Activity {
  /// Coordinators come first.
  List<NodeStatus> nodes();

  /// The running and the recent ones, in the order in which they began.
  List<QueryStatus> queries();

  List<SessionStatus> sessions();

  /// Stops the session's statements. False if there is no such session.
  boolean cancel(int pid);

  /// Ends the session, without waiting for that. False if there is none.
  boolean terminate(int pid);
}
