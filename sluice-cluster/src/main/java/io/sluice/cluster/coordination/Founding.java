package io.sluice.cluster.coordination;

import io.sluice.cluster.net.ClusterSecret;
import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.engine.directory.Contents;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import javax.net.ssl.SSLContext;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.ZooKeeper;

/// Finds a cluster's place in the coordination service, and creates the cluster there.
final class Founding {
  /// The placement must fit in one of ZooKeeper's nodes.
  private static final int MAX_SHARDS = 16_384;

  private static final int MAX_REPLICAS = 5;

  private Founding() {}

  /// Waits for the service, and makes sure that the root is for holders of the secret alone.
  static void enter(
      ZooKeeperSession session, Ensemble ensemble, ClusterSecret secret, Duration patience)
      throws InterruptedException {
    for (long start = System.nanoTime(); ; Thread.sleep(Timing.RETRY)) {
      try {
        claimRoot(session, ensemble);
        return;
      } catch (KeeperException.NoNodeException missing) {
        throw new SluiceException(
                SqlState.INVALID_PARAMETER_VALUE,
                "the parent of \"%s\" does not exist in ZooKeeper".formatted(ensemble.root()))
            .causedBy(missing);
      } catch (KeeperException failure) {
        if (ensemble.isOwn() && isRefused(ensemble, secret)) {
          throw session.wrongSecret();
        }
        if (!ZooKeeperSession.isLost(failure) || Timing.hasPassed(patience, start)) {
          throw session.explain(failure);
        }
      }
    }
  }

  /// The cluster comes into being in one step, after its first checkpoint is complete.
  static boolean create(ZooKeeperSession session, UUID id, Contents seed, int replicaCount) {
    Shape shape =
        new Shape(
            id,
            requireWithin("shards", seed.shardCount(), MAX_SHARDS),
            requireWithin("replicas", replicaCount, MAX_REPLICAS));
    try {
      if (session.retry(zooKeeper -> zooKeeper.exists(Znodes.SHAPE, false) != null)) {
        return false;
      }
      for (String parent : List.of(Znodes.CATALOG, Znodes.CHECKPOINTS)) {
        var _ =
            session.retry(
                zooKeeper ->
                    session.createIfAbsent(
                        zooKeeper, parent, Znodes.NOTHING, CreateMode.PERSISTENT));
      }
      Checkpoint checkpoint = Checkpoint.write(session, seed, 0, steps -> steps);
      List<Op> steps =
          List.of(
              session.create(Znodes.STATE, Znodes.NOTHING),
              session.create(Znodes.SHAPE, shape.encode()),
              session.create(Znodes.REGISTRY, Registry.empty(seed.lastSegmentId()).encode()),
              session.create(Znodes.PLACEMENT, Placement.empty(shape.shardCount()).encode()),
              session.create(Znodes.LIVE, Znodes.NOTHING),
              session.create(Znodes.CANDIDATES, Znodes.NOTHING),
              session.create(Znodes.EPOCH, Znodes.NOTHING),
              session.create(Znodes.LEASE, Znodes.NOTHING),
              session.create(Znodes.LOG, Znodes.NOTHING),
              Op.setData(Znodes.CATALOG, checkpoint.encode(), Znodes.ANY_VERSION));
      return session.retry(
          zooKeeper -> {
            try {
              zooKeeper.multi(steps);
              return true;
            } catch (KeeperException.NodeExistsException _) {
              return Shape.decode(zooKeeper.getData(Znodes.SHAPE, false, null)).equals(shape);
            }
          });
    } catch (KeeperException failure) {
      throw session.explain(failure);
    }
  }

  private static void claimRoot(ZooKeeperSession session, Ensemble ensemble)
      throws KeeperException, InterruptedException {
    ZooKeeper zooKeeper = session.handle();

    if (zooKeeper.exists("/", false) == null) {
      var _ = session.createIfAbsent(zooKeeper, "/", Znodes.NOTHING, CreateMode.PERSISTENT);
    }
    if (zooKeeper.exists(Znodes.SHAPE, false) != null) {
      var _ = Shape.decode(zooKeeper.getData(Znodes.SHAPE, false, null));
    }
    if (!session.guards(zooKeeper, "/")) {
      throw new SluiceException(
              SqlState.INVALID_AUTHORIZATION_SPECIFICATION,
              "\"%s\" in ZooKeeper is open to others than this cluster".formatted(ensemble.root()))
          .hint("Name a path that does not exist yet.");
    }
  }

  private static boolean isRefused(Ensemble ensemble, ClusterSecret secret) {
    SSLContext context = EnsembleTls.contextOf(secret);
    return ensemble.addresses().stream()
            .filter(member -> EnsembleTls.hasOtherSecret(member, context))
            .count()
        > ensemble.addresses().size() / 2;
  }

  private static int requireWithin(String what, int count, int max) {
    if (count < 1 || count > max) {
      throw new SluiceException(
          SqlState.INVALID_PARAMETER_VALUE,
          "the number of %s must be between 1 and %d, not %d".formatted(what, max, count));
    }
    return count;
  }
}
