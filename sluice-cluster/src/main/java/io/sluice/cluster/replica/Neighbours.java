package io.sluice.cluster.replica;

import io.sluice.cluster.coordination.ClusterView;
import io.sluice.cluster.coordination.Member;
import io.sluice.cluster.net.Endpoint;
import java.net.InetSocketAddress;
import java.util.Set;
import java.util.stream.Collectors;

/// Keeps a process connected to the members of its cluster.
public final class Neighbours {
  private Neighbours() {}

  /// A member that has only lost its session can still serve, so its connection stays.
  public static void keep(Endpoint endpoint, ClusterView view) {
    Set<Integer> connected = endpoint.peers();
    endpoint.keepConnected(
        view.members().stream()
            .filter(member -> member.isLive() || connected.contains(member.id()))
            .collect(
                Collectors.toMap(
                    Member::id,
                    member ->
                        new InetSocketAddress(member.address().host(), member.address().port()))));
  }
}
