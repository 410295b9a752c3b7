package io.sluice.cluster.coordination;

import java.net.InetSocketAddress;
import java.util.Collection;
import org.apache.zookeeper.client.ConnectStringParser;
import org.apache.zookeeper.client.HostProvider;
import org.apache.zookeeper.client.StaticHostProvider;

/// The members that a client tries in turn. ZooKeeper would rest for a second after each round, on
/// top of the random pause that it makes before each attempt.
record PromptHosts(HostProvider hosts) implements HostProvider {
  PromptHosts(Ensemble ensemble) {
    this(new StaticHostProvider(new ConnectStringParser(ensemble.hosts()).getServerAddresses()));
  }

  @Override
  public int size() {
    return hosts.size();
  }

  @Override
  public InetSocketAddress next(long restMillis) {
    return hosts.next(Timing.RETRY.toMillis());
  }

  @Override
  public void onConnected() {
    hosts.onConnected();
  }

  @Override
  public boolean updateServerList(
      Collection<InetSocketAddress> addresses, InetSocketAddress current) {
    return hosts.updateServerList(addresses, current);
  }
}
