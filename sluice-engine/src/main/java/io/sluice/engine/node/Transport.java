package io.sluice.engine.node;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.exec.query.NodeServices;
import io.sluice.plan.catalog.Catalog;
import java.util.function.Supplier;

/// The one way between nodes. It names them by their members' ids, and the coordinator by
/// [NodeServices#COORDINATOR]; a member may send to itself. Messages from one thread to one node
/// arrive in order, and a node that cannot be reached raises 08006.
public interface Transport {
  static SluiceException lost(int member) {
    return new SluiceException(
        SqlState.CONNECTION_FAILURE,
        "lost the connection to "
            + (member == NodeServices.COORDINATOR ? "the coordinator" : "node " + nameOf(member)));
  }

  static String nameOf(int member) {
    return Catalog.nameOfMember(member);
  }

  /// For a message to a node that needs none once it is gone.
  static void ifReachable(Runnable call) {
    try {
      call.run();
    } catch (SluiceException failure) {
      if (failure.state() != SqlState.CONNECTION_FAILURE) {
        throw failure;
      }
    }
  }

  /// It may be called by a thread that delivers messages, and so must not wait for the receiver.
  void tell(int member, Message.Notice notice);

  <R> R ask(int member, Message.Request<R> request);

  /// Asks now, so that several can work at once. The result waits for the answer.
  default <R> Supplier<R> request(int member, Message.Request<R> request) {
    R answer = ask(member, request);
    return () -> answer;
  }
}
