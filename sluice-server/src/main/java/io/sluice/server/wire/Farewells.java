package io.sluice.server.wire;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;

/// Why a server ends a connection that has done nothing wrong.
final class Farewells {
  static final SluiceException.Report SLOW_LOGIN =
      of(SqlState.QUERY_CANCELED, "authentication timeout");
  static final SluiceException.Report IDLE =
      of(SqlState.IDLE_SESSION_TIMEOUT, "idle-session timeout");
  static final SluiceException.Report IDLE_IN_TRANSACTION =
      of(SqlState.IDLE_IN_TRANSACTION_SESSION_TIMEOUT, "idle-in-transaction timeout");
  static final SluiceException.Report SHUTDOWN =
      of(SqlState.ADMIN_SHUTDOWN, "administrator command");

  private Farewells() {}

  private static SluiceException.Report of(SqlState state, String cause) {
    return new SluiceException(state, "terminating connection due to " + cause).report();
  }
}
