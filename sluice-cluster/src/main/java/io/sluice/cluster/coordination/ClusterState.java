package io.sluice.cluster.coordination;

import io.sluice.engine.directory.Decoder;
import io.sluice.engine.directory.Encoder;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.ZooKeeper;

/// All that is below [Znodes#STATE] at one moment.
record ClusterState(ClusterView view, Registry registry, Placement placement) {
  /// The value of [Znodes#ACTIVE].
  record Active(String token, long epoch) {
    static Active decode(byte[] bytes) {
      Decoder in = new Decoder(bytes);
      return new Active(in.text(), in.number());
    }

    byte[] encode() {
      return new Encoder().text(token).number(epoch).toBytes();
    }
  }

  /// Throws `NoNodeException` if the cluster has not been created, or a coordinator has just left.
  static ClusterState read(ZooKeeper zooKeeper) throws KeeperException, InterruptedException {
    Reads reads =
        Reads.of(
            zooKeeper,
            Op.getData(Znodes.SHAPE),
            Op.getData(Znodes.REGISTRY),
            Op.getData(Znodes.PLACEMENT),
            Op.getChildren(Znodes.LIVE),
            Op.getChildren(Znodes.CANDIDATES),
            Op.getData(Znodes.ACTIVE));
    Shape shape = Shape.decode(reads.data(Znodes.SHAPE));
    Registry registry = Registry.decode(reads.data(Znodes.REGISTRY));
    Placement placement = Placement.decode(reads.data(Znodes.PLACEMENT));
    Set<String> live =
        reads.children(Znodes.LIVE).stream().map(Presence::nameOf).collect(Collectors.toSet());
    List<Member> members =
        registry.rows().stream()
            .map(
                row ->
                    new Member(
                        row.id(),
                        row.incarnation(),
                        row.address(),
                        live.contains(String.valueOf(row.incarnation())),
                        row.isDraining()))
            .toList();
    Active active =
        reads.has(Znodes.ACTIVE) ? Active.decode(reads.data(Znodes.ACTIVE)) : new Active("", 0);
    Map<String, Candidate> candidates = new TreeMap<>();
    for (String child : reads.children(Znodes.CANDIDATES)) {
      String token = Presence.nameOf(child);
      byte[] address = zooKeeper.getData(Znodes.CANDIDATES + "/" + child, false, null);
      candidates.put(
          token,
          new Candidate(
              Address.read(new Decoder(address)),
              token.equals(active.token()) ? active.epoch() : 0));
    }
    return new ClusterState(
        new ClusterView(
            shape, members, placement.current().shards(), List.copyOf(candidates.values())),
        registry,
        placement);
  }
}
