package io.sluice.cluster.coordination;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.cluster.net.ClusterSecret;
import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import java.io.IOException;
import java.security.NoSuchAlgorithmException;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.Watcher;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.client.ZKClientConfig;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Id;
import org.apache.zookeeper.server.auth.DigestAuthenticationProvider;
import org.jspecify.annotations.Nullable;

/// A process's session, which is replaced when it expires. Only holders of the secret may read or
/// change what it creates. Thread-safe.
final class ZooKeeperSession implements AutoCloseable {
  /// It may have run before, with or without effect.
  interface Request<T> {
    T run(ZooKeeper zooKeeper) throws KeeperException, InterruptedException;
  }

  private final Ensemble ensemble;
  private final ZKClientConfig config;
  private final String login;
  private final List<ACL> acl;
  private final Watcher watcher;
  private @Nullable ZooKeeper current;
  private boolean isClosed;

  /// @param onEvent hears of connections, expiry and all that is watched
  ZooKeeperSession(Ensemble ensemble, ClusterSecret secret, Runnable onEvent) {
    this.ensemble = ensemble;
    watcher = _ -> onEvent.run();
    if (ensemble.isOwn()) {
      config = EnsembleTls.clientConfig(EnsembleTls.contextOf(secret));
    } else {
      config =
          ensemble.isOnLoopback() ? new ZKClientConfig() : EnsembleTls.secure(new ZKClientConfig());
    }
    login = "sluice:" + HexFormat.of().formatHex(secret.derive("zookeeper login"));
    try {
      // ZooKeeper asks the list whether it contains null, which `List.of` does not allow.
      acl =
          Collections.singletonList(
              new ACL(
                  ZooDefs.Perms.ALL,
                  new Id("digest", DigestAuthenticationProvider.generateDigest(login))));
    } catch (NoSuchAlgorithmException impossible) {
      throw new IllegalStateException(impossible);
    }
  }

  /// Whether it is unknown what became of the request.
  static boolean isLost(KeeperException failure) {
    return switch (failure.code()) {
      case CONNECTIONLOSS,
          SESSIONEXPIRED,
          SESSIONMOVED,
          OPERATIONTIMEOUT,
          REQUESTTIMEOUT,
          THROTTLEDOP ->
          true;
      default -> false;
    };
  }

  static SluiceException closed() {
    return new SluiceException(SqlState.ADMIN_SHUTDOWN, "the process is shutting down");
  }

  /// A new session begins with a write, so it sees all that the one before has written.
  synchronized ZooKeeper handle() throws KeeperException {
    if (isClosed) {
      throw new KeeperException.SessionExpiredException();
    }
    if (current == null || !current.getState().isAlive()) {
      try {
        current =
            new ZooKeeper(
                ensemble.hosts() + ensemble.root(),
                (int) Timing.SESSION.toMillis(),
                watcher,
                false,
                new PromptHosts(ensemble),
                config);
      } catch (IOException failure) {
        throw SluiceException.from(failure);
      }
      current.addAuthInfo("digest", login.getBytes(UTF_8));
    }
    return current;
  }

  synchronized boolean isClosed() {
    return isClosed;
  }

  Op create(String path, byte[] data, CreateMode mode) {
    return Op.create(path, data, acl, mode);
  }

  Op create(String path, byte[] data) {
    return create(path, data, CreateMode.PERSISTENT);
  }

  /// @return false if it was there
  boolean createIfAbsent(ZooKeeper zooKeeper, String path, byte[] data, CreateMode mode)
      throws KeeperException, InterruptedException {
    try {
      zooKeeper.create(path, data, acl, mode);
      return true;
    } catch (KeeperException.NodeExistsException _) {
      return false;
    }
  }

  /// Whether the node admits the holders of the secret, and no one else.
  boolean guards(ZooKeeper zooKeeper, String path) throws KeeperException, InterruptedException {
    return zooKeeper.getACL(path, null).equals(acl);
  }

  /// Repeats a request that is lost, for [Timing#PATIENCE]. An interrupt stays pending.
  <T> T retry(Request<T> request) throws KeeperException {
    long start = System.nanoTime();
    boolean isInterrupted = false;
    try {
      while (true) {
        isInterrupted |= Thread.interrupted();
        try {
          return request.run(handle());
        } catch (InterruptedException _) {
          isInterrupted = true;
        } catch (KeeperException failure) {
          if (!isLost(failure) || isClosed() || Timing.hasPassed(Timing.PATIENCE, start)) {
            throw failure;
          }
          LockSupport.parkNanos(Timing.RETRY.toNanos());
        }
      }
    } finally {
      if (isInterrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /// Like [#retry], with an error for users.
  <T> T call(Request<T> request) {
    try {
      return retry(request);
    } catch (KeeperException failure) {
      throw explain(failure);
    }
  }

  SluiceException explain(KeeperException failure) {
    if (isClosed()) {
      return closed();
    }
    if (failure.code() == KeeperException.Code.NOAUTH) {
      return wrongSecret();
    }
    return (isLost(failure)
            ? new SluiceException(
                    SqlState.SQLCLIENT_UNABLE_TO_ESTABLISH_SQLCONNECTION,
                    "could not reach the coordination service at " + ensemble.hosts())
                .hint(
                    ensemble.isOwn() || ensemble.isOnLoopback()
                        ? "A majority of its members must be running."
                        : "A majority of its members must be running, and accept TLS on that port.")
            : new SluiceException(
                SqlState.IO_ERROR,
                "the coordination service at %s refused a request: %s"
                    .formatted(ensemble.hosts(), failure.getMessage())))
        .causedBy(failure);
  }

  SluiceException wrongSecret() {
    return new SluiceException(
            SqlState.INVALID_AUTHORIZATION_SPECIFICATION,
            "the coordination service at %s%s does not accept this secret"
                .formatted(ensemble.hosts(), ensemble.isOwn() ? "" : ensemble.root()))
        .hint("All the processes of a cluster need the same secret.");
  }

  @Override
  public void close() {
    ZooKeeper last;
    synchronized (this) {
      isClosed = true;
      last = current;
    }
    boolean isInterrupted = Thread.interrupted();
    try {
      if (last != null) {
        last.close();
      }
    } catch (InterruptedException _) {
      isInterrupted = true;
    }
    if (isInterrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
