package io.sluice.cluster.coordination;

import io.sluice.cluster.net.ClusterSecret;
import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import javax.security.sasl.SaslException;
import org.apache.zookeeper.server.ServerConfig;
import org.apache.zookeeper.server.ZooKeeperServerMain;
import org.apache.zookeeper.server.quorum.QuorumPeer;
import org.apache.zookeeper.server.quorum.QuorumPeerConfig;
import org.apache.zookeeper.server.quorum.QuorumPeerMain;
import org.apache.zookeeper.util.ServiceUtils;

/// A ZooKeeper server inside this process. Those in one JVM must have the same secret.
public final class EnsembleMember implements AutoCloseable {
  private static final System.Logger LOGGER = System.getLogger(EnsembleMember.class.getName());

  private interface Server {
    void run() throws Exception;
  }

  private final CompletableFuture<Integer> port = new CompletableFuture<>();
  private final CompletableFuture<SluiceException> failure = new CompletableFuture<>();
  private final InetSocketAddress address;
  private final Runnable stop;
  private final Thread thread;
  private final OldSnapshots cleaner;
  private final Ensemble ensemble;
  private volatile boolean isClosed;

  private EnsembleMember(QuorumPeerConfig config, List<InetSocketAddress> members, int index) {
    address = members.get(index);
    ServiceUtils.setSystemExitProcedure(
        code -> fail(new IOException("ZooKeeper gave up with exit code " + code)));
    Server server;
    if (members.size() == 1) {
      ZooKeeperServerMain alone =
          new ZooKeeperServerMain() {
            @Override
            protected void serverStarted() {
              port.complete(getSecureClientPort());
            }
          };
      ServerConfig own = new ServerConfig();
      own.readFrom(config);
      server = () -> alone.runFromConfig(own);
      stop = alone::close;
    } else {
      QuorumPeerMain peer =
          new QuorumPeerMain() {
            @Override
            protected QuorumPeer getQuorumPeer() throws SaslException {
              return new ImpatientPeer() {
                @Override
                public synchronized void start() {
                  super.start();
                  port.complete(address.getPort());
                }
              };
            }
          };
      server = () -> peer.runFromConfig(config);
      stop = peer::close;
    }
    thread = Thread.ofPlatform().name("sluice-zookeeper").daemon().start(() -> run(server));
    try {
      int bound = port.join();
      ensemble =
          Ensemble.own(
              members.size() > 1
                  ? members
                  : List.of(new InetSocketAddress(address.getHostString(), bound)));
    } catch (CompletionException _) {
      isClosed = true;
      stop.run();
      throw failure.join();
    }
    cleaner = new OldSnapshots(config.getDataDir().toPath());
  }

  /// Returns once it listens, which may be before a majority of the members does.
  ///
  /// @param members the same list for all. One that is alone may have port 0, for any that is free.
  ///   Each of several uses the two ports after its own too.
  /// @param index of this one
  public static EnsembleMember start(
      Path directory, List<InetSocketAddress> members, int index, ClusterSecret secret) {
    QuorumPeerConfig config = EnsembleSettings.prepare(directory, members, index);
    EnsembleTls.configureServer(secret);
    return new EnsembleMember(config, members, index);
  }

  public Ensemble ensemble() {
    return ensemble;
  }

  /// It does not start again by itself, as after a full disk.
  public void whenFailed(Consumer<SluiceException> action) {
    var _ = failure.thenAccept(action);
  }

  @Override
  public void close() {
    isClosed = true;
    cleaner.close();
    stop.run();
    try {
      var _ = thread.join(Timing.PATIENCE);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  private void run(Server server) {
    try {
      server.run();
      fail(new IOException("it could not write its log"));
    } catch (Exception | Error cause) {
      fail(cause);
    }
  }

  private void fail(Throwable cause) {
    if (!isClosed) {
      SluiceException coded =
          new SluiceException(
                  SqlState.IO_ERROR,
                  "the coordination service at %s:%d failed: %s"
                      .formatted(Ensemble.hostOf(address), address.getPort(), cause.getMessage()))
              .causedBy(cause);
      if (failure.complete(coded) && !port.completeExceptionally(coded)) {
        LOGGER.log(System.Logger.Level.ERROR, coded.getMessage());
      }
    }
  }
}
