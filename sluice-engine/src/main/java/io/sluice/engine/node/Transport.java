package io.sluice.engine.node;

/// The one way between nodes. Messages from one thread to one node arrive in order, and a node that
/// cannot be reached raises 08006.
public interface Transport {
  void tell(int node, Message.Notice notice);

  <R> R ask(int node, Message.Request<R> request);
}
