package io.sluice.cluster.net;

import io.sluice.engine.node.Message;

/// What a process does with the messages that reach it. Peers are named by their members' ids, and
/// the coordinator by `NodeServices.COORDINATOR`. No method runs on an event loop.
public interface Receiver {
  /// One sender's notices come one at a time and in order, so it must not wait for another message.
  /// Only `Start` may take long: later notices overtake it, and its query's `Finish` waits for it.
  void receive(int from, Message.Notice notice);

  /// Runs after its sender's earlier notices, and beside other requests. It may wait.
  <R> R answer(int from, Message.Request<R> request);

  /// Runs as a request does.
  <R> R answer(int from, Call<R> call);

  /// Comes before the peer's first message, and must not wait for that peer.
  default void connected(int member) {}

  /// Comes once for each connection, after all that it brought has ended. Until it returns nothing
  /// can be sent to that member, and so no stream goes on after a gap. A process that has no heap
  /// for a message to itself loses its own id.
  void lost(int member);

  /// A member has refused this coordinator, because it knows of a newer one. It comes again with
  /// each attempt to connect.
  default void deposed(long newerEpoch) {}
}
