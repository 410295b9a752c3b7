package io.sluice.cluster.process;

import io.sluice.cluster.coordination.Coordination;
import io.sluice.cluster.coordination.Term;
import io.sluice.cluster.net.ClusterSecret;
import io.sluice.cluster.net.Endpoint;
import io.sluice.cluster.replica.ReplicaCall;
import io.sluice.cluster.replica.Replicas;
import io.sluice.engine.Database;
import io.sluice.engine.directory.Seed;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/// A cluster's database, for one term of its coordinator.
public final class ActiveCoordinator implements AutoCloseable {

  private final Replicas replicas;
  private final Database database;
  private final CountDownLatch end = new CountDownLatch(1);

  /// @param seed holds files that the members may not have yet
  ActiveCoordinator(
      Coordination coordination, Term term, ClusterSecret secret, Path temp, @Nullable Path seed) {
    Endpoint endpoint =
        Endpoint.ofCoordinator(
            term.epoch(), secret.within(coordination.view().shape().id()), ReplicaCall.class);
    replicas =
        new Replicas(
            endpoint,
            term,
            coordination.view(),
            seed == null ? null : Seed.folder(seed),
            coordination::remove);
    database = Database.coordinating(replicas::start, new ClusterHome(term, replicas, temp));
    term.whenEnded(
        () -> {
          end.countDown();
          replicas.stopUpkeep();
        });
  }

  public Database database() {
    return database;
  }

  /// Returns once another may have taken over.
  public void awaitEnd() throws InterruptedException {
    end.await();
  }

  /// Stops its statements, and lets a standby take over.
  @Override
  public void close() {
    database.close();
  }

  boolean hasEnded() {
    return end.getCount() == 0;
  }

  Replicas replicas() {
    return replicas;
  }
}
