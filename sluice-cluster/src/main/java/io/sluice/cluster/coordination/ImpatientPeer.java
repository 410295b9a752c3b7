package io.sluice.cluster.coordination;

import java.util.List;
import java.util.concurrent.locks.LockSupport;
import javax.security.sasl.SaslException;
import org.apache.zookeeper.server.quorum.QuorumCnxManager;
import org.apache.zookeeper.server.quorum.QuorumPeer;

/// One of several members of an ensemble, which does not wait long for a majority in vain.
///
/// ZooKeeper never times out the connections that carry votes. After a cut, TCP sends on them again
/// only when about as long has passed once more, and until then the member that is back counts for
/// nothing. So a member without a leader keeps replacing them.
///
/// ZooKeeper also has one limit for finding out that those who were to form a majority are gone,
/// and for sending them the whole catalog. So the first attempt gets a short one.
class ImpatientPeer extends QuorumPeer {
  /// An election takes less, once its connections stand.
  private static final int STALE_TICKS = 3;

  private long attemptNanos;
  private boolean isAttempting;
  private boolean hasRunOutOfTime;

  ImpatientPeer() throws SaslException {}

  @Override
  public synchronized void start() {
    super.start();
    Thread.ofPlatform().name("sluice-votes").daemon().start(this::replaceStaleConnections);
  }

  /// Only the peer's own thread calls it.
  @Override
  public void setZabState(ZabState state) {
    switch (state) {
      case DISCOVERY -> {
        setInitLimit(
            Timing.ticks(hasRunOutOfTime ? Timing.QUORUM_CATCH_UP : Timing.QUORUM_SILENCE));
        attemptNanos = System.nanoTime();
        isAttempting = true;
      }
      case SYNCHRONIZATION -> {}
      case BROADCAST -> {
        setInitLimit(Timing.ticks(Timing.QUORUM_CATCH_UP));
        isAttempting = false;
        hasRunOutOfTime = false;
      }
      case ELECTION -> {
        hasRunOutOfTime |= isAttempting && Timing.hasPassed(Timing.QUORUM_SILENCE, attemptNanos);
        isAttempting = false;
      }
    }
    super.setZabState(state);
  }

  /// It counts ticks rather than time, so a pause of this process is not blamed on a connection.
  private void replaceStaleConnections() {
    List<Long> before = List.of();
    for (int ticks = 0; isRunning(); LockSupport.parkNanos(Timing.TICK.toNanos())) {
      QuorumCnxManager votes = getQuorumCnxManager();
      List<Long> connected = getView().keySet().stream().filter(votes::connectedToPeer).toList();
      ticks = getPeerState() == ServerState.LOOKING && connected.equals(before) ? ticks + 1 : 0;
      before = connected;
      if (ticks == STALE_TICKS) {
        ticks = 0;
        votes.softHalt();
        votes.connectAll();
      }
    }
  }
}
