package io.sluice.cluster.coordination;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.zookeeper.client.ConnectStringParser;

/// Where a cluster's coordination service is.
///
/// @param root the cluster's own node in ZooKeeper
/// @param isOwn whether its members are [EnsembleMember]s
public record Ensemble(List<InetSocketAddress> addresses, String root, boolean isOwn) {
  private static final String DEFAULT_ROOT = "/sluice";

  public Ensemble {
    addresses = List.copyOf(addresses);
  }

  public static Ensemble own(List<InetSocketAddress> addresses) {
    return new Ensemble(addresses, DEFAULT_ROOT, true);
  }

  /// @param connectString such as `a:2181,b:2181,c:2181/sales`
  public static Ensemble existing(String connectString) {
    try {
      ConnectStringParser parsed = new ConnectStringParser(connectString);
      if (parsed.getServerAddresses().isEmpty()) {
        throw new IllegalArgumentException("it names no host");
      }
      return new Ensemble(
          parsed.getServerAddresses(),
          Objects.requireNonNullElse(parsed.getChrootPath(), DEFAULT_ROOT),
          false);
    } catch (IllegalArgumentException invalid) {
      throw new SluiceException(
              SqlState.INVALID_PARAMETER_VALUE,
              "\"%s\" is not the address of a ZooKeeper ensemble: %s"
                  .formatted(connectString, invalid.getMessage()))
          .hint("Write it as host:port,host:port,host:port/path.");
    }
  }

  /// As `host:port,host:port`.
  public String hosts() {
    return addresses.stream()
        .map(each -> hostOf(each) + ":" + each.getPort())
        .collect(Collectors.joining(","));
  }

  boolean isOnLoopback() {
    return addresses.stream()
        .map(Ensemble::resolve)
        .allMatch(each -> !each.isUnresolved() && each.getAddress().isLoopbackAddress());
  }

  static InetSocketAddress resolve(InetSocketAddress address) {
    return new InetSocketAddress(address.getHostString(), address.getPort());
  }

  /// Ready to be followed by a colon.
  static String hostOf(InetSocketAddress address) {
    String host = address.getHostString();
    return host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host;
  }
}
