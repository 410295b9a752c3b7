package io.sluice.cluster.coordination;

import io.netty.util.concurrent.DefaultPromise;
import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.logging.Logger;
import org.apache.zookeeper.server.NettyServerCnxnFactory;
import org.apache.zookeeper.server.ServerCnxnFactory;
import org.apache.zookeeper.server.quorum.QuorumPeerConfig;

/// How an [EnsembleMember] is configured.
final class EnsembleSettings {
  /// ZooKeeper reads these from system properties. One that is set already stays.
  private static final Map<String, String> DEFAULTS =
      Map.of(
          "zookeeper.jmx.log4j.disable",
          "true",
          "zookeeper.preAllocSize",
          "4096",
          // In kB. With the number of snapshots that are kept, it bounds ZooKeeper's own log.
          "zookeeper.snapSizeLimitInKb",
          "262144",
          // Closing a TLS socket waits for a peer that is silent, and would hold up the election.
          "zookeeper.learner.closeSocketAsync",
          "true",
          "zookeeper.leader.closeSocketAsync",
          "true",
          // Short, because the system's own attempts come ever more rarely while a link is cut.
          "zookeeper.cnxTimeout",
          "1000",
          // A new leader gives up after so many milliseconds if one of its voters is voting again.
          "zookeeper.leader.maxTimeToWaitForEpoch",
          "1000",
          // By default a member that found no leader waits up to a minute before it asks again.
          "zookeeper.fastleader.maxNotificationInterval",
          "500");

  /// A handshake that fails while the ensemble has no leader trips over a null in ZooKeeper, which
  /// is harmless, and Netty prints the stack. The field keeps the logger, and so its filter, alive.
  private static final Logger NETTY_PROMISES = Logger.getLogger(DefaultPromise.class.getName());

  private EnsembleSettings() {}

  static QuorumPeerConfig prepare(Path directory, List<InetSocketAddress> members, int index) {
    NETTY_PROMISES.setFilter(
        record -> !String.valueOf(record.getMessage()).contains("CertificateVerifier"));
    DEFAULTS.forEach(System.getProperties()::putIfAbsent);
    System.setProperty("zookeeper.admin.enableServer", "false");
    System.setProperty(
        ServerCnxnFactory.ZOOKEEPER_SERVER_CNXN_FACTORY, NettyServerCnxnFactory.class.getName());
    try {
      claim(directory, index + 1, members.size());
      QuorumPeerConfig config = new QuorumPeerConfig();
      config.parseProperties(properties(directory, members, index));
      return config;
    } catch (IOException | QuorumPeerConfig.ConfigException | IllegalArgumentException failure) {
      throw new SluiceException(
              SqlState.CONFIG_FILE_ERROR,
              "could not set up the coordination service in \"%s\": %s"
                  .formatted(directory, failure.getMessage()))
          .causedBy(failure);
    }
  }

  private static Properties properties(Path directory, List<InetSocketAddress> members, int index) {
    Properties properties = new Properties();
    properties.put("dataDir", directory.toAbsolutePath().toString());
    properties.put("secureClientPortAddress", members.get(index).getHostString());
    properties.put("secureClientPort", members.get(index).getPort());
    properties.put("tickTime", Timing.TICK.toMillis());
    properties.put("syncLimit", Timing.ticks(Timing.QUORUM_SILENCE));
    properties.put("initLimit", Timing.ticks(Timing.QUORUM_CATCH_UP));
    properties.put("maxClientCnxns", 0);
    if (members.size() > 1) {
      properties.put("sslQuorum", true);
      for (int i = 0; i < members.size(); i++) {
        InetSocketAddress member = members.get(i);
        properties.put(
            "server." + (i + 1),
            "%s:%d:%d"
                .formatted(Ensemble.hostOf(member), member.getPort() + 1, member.getPort() + 2));
      }
    }
    return properties;
  }

  /// Two new members could outvote one that was alone, and replace its catalog with nothing.
  private static void claim(Path directory, int id, int count) throws IOException {
    String role = "member %d of %d".formatted(id, count);
    String found = KeptLine.readOrWrite(directory.resolve("role"), () -> role);
    if (!found.equals(role)) {
      throw new IOException("it belongs to %s, not to %s".formatted(found, role));
    }
    var _ = KeptLine.readOrWrite(directory.resolve("myid"), () -> String.valueOf(id));
  }
}
