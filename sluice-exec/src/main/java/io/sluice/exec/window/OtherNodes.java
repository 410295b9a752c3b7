package io.sluice.exec.window;

import io.sluice.data.vector.Chunk;
import java.util.List;

/// How the nodes that share one window tell each other what they hold.
public interface OtherNodes {
  /// How many nodes come before this one.
  int ownPlace();

  /// Called exactly once on each node.
  void tell(List<Chunk> own);

  /// What each node has told, this one included, in their order. Only once all have.
  List<List<Chunk>> told();
}
