package io.sluice.cluster.process;

import io.sluice.cluster.coordination.ClusterView;
import io.sluice.cluster.coordination.Coordination;
import io.sluice.cluster.coordination.Member;
import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.engine.node.Transport;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Collectors;

/// Takes a data node out of its cluster.
public final class Draining {
  private Draining() {}

  /// Has its shards moved to the others, and returns once the coordinator has removed it. That goes
  /// on if the caller does not wait.
  ///
  /// @param onStart runs once it is under way
  public static void drain(Coordination coordination, String name, Runnable onStart)
      throws InterruptedException {
    if (!coordination.exists()) {
      throw new SluiceException(
          SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE,
          "no cluster has been created in this coordination service");
    }
    ClusterView view = coordination.view();
    Member leaving =
        view.members().stream()
            .filter(member -> Transport.nameOf(member.id()).equals(name))
            .findAny()
            .orElseThrow(
                () ->
                    new SluiceException(
                            SqlState.UNDEFINED_OBJECT,
                            "the cluster has no node \"%s\"".formatted(name))
                        .hint(
                            "Its nodes are "
                                + view.members().stream()
                                    .map(member -> Transport.nameOf(member.id()))
                                    .collect(Collectors.joining(", "))
                                + "."));
    coordination.drain(leaving.id());
    onStart.run();
    CountDownLatch gone = new CountDownLatch(1);
    coordination.watch(
        next -> {
          if (next.member(leaving.id()).isEmpty()) {
            gone.countDown();
          }
        });
    gone.await();
  }
}
