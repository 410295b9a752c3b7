package io.sluice.cluster.replica;

import static java.util.Objects.requireNonNull;

import io.sluice.cluster.coordination.Address;
import io.sluice.cluster.coordination.Candidate;
import io.sluice.cluster.coordination.ClusterView;
import io.sluice.cluster.coordination.Member;
import io.sluice.engine.node.Roster;
import io.sluice.engine.node.Transport;
import io.sluice.plan.catalog.NodeStatus;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.SequencedSet;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Who serves each shard at one moment, and who should keep its segments. Immutable.
///
/// @param usable the members that the coordinator reaches, and that all reach each other
/// @param servers for each shard. With no usable member, one that is not.
/// @param staying the usable ones that are not draining, by ascending id
record Lineup(
    ClusterView view,
    Set<Integer> usable,
    List<Integer> staying,
    List<Integer> servers,
    Roster roster) {
  /// How many files of each shard there are, and how many of them each member can read. Those of
  /// replicated tables count as one more shard.
  private static final class Census {
    final int[] totals;
    final Map<Integer, int[]> held = new HashMap<>();

    Census(int shardCount, Stream<Holding> holdings) {
      totals = new int[shardCount + 1];
      holdings
          .filter(Holding::isFile)
          .forEach(
              file -> {
                int shard = file.isReplicated ? shardCount : file.segment.shard();
                totals[shard]++;
                for (Holding.Copy copy : file.copies.values()) {
                  heldBy(copy.member)[shard] += copy.isReadable() ? 1 : 0;
                }
              });
    }

    int lacking(int member, int shard) {
      int replicated = totals.length - 1;
      return totals[shard]
          - heldBy(member)[shard]
          + totals[replicated]
          - heldBy(member)[replicated];
    }

    /// The first of those that lack least.
    int best(List<Integer> members, int shard) {
      return Collections.min(members, Comparator.comparingInt(member -> lacking(member, shard)));
    }

    private int[] heldBy(int member) {
      return held.computeIfAbsent(member, _ -> new int[totals.length]);
    }
  }

  /// A shard goes to the first of its assigned members that has caught up, or else stays where it
  /// is, or else goes to whoever lacks least of it.
  ///
  /// @param before the servers until now, if there were any
  static Lineup of(
      ClusterView view, Set<Integer> usable, List<Integer> before, Stream<Holding> holdings) {
    int shardCount = view.shape().shardCount();
    Census census = new Census(shardCount, holdings);
    List<Integer> staying =
        view.members().stream()
            .filter(member -> !member.isDraining())
            .map(Member::id)
            .filter(usable::contains)
            .toList();
    List<Integer> servers = new ArrayList<>();
    for (int shard = 0; shard < shardCount; shard++) {
      List<Integer> candidates = new ArrayList<>(view.assignment().get(shard));
      if (!before.isEmpty()) {
        candidates.add(before.get(shard));
      }
      candidates.retainAll(usable);
      if (candidates.isEmpty() || census.lacking(census.best(candidates, shard), shard) > 0) {
        candidates.addAll(standIns(staying, usable, shard));
      }
      servers.add(candidates.isEmpty() ? 0 : census.best(candidates, shard));
    }
    return new Lineup(view, usable, staying, List.copyOf(servers), Roster.of(servers));
  }

  /// Leaves members out until the rest all reach each other: first the one with most broken links,
  /// and of two such the later to come.
  ///
  /// @param present in the order of their coming
  /// @param links whom each says that it reaches
  static Set<Integer> linked(List<Integer> present, Map<Integer, Set<Integer>> links) {
    SequencedMap<Integer, Set<Integer>> broken = new LinkedHashMap<>();
    present.forEach(member -> broken.put(member, new HashSet<>()));
    broken.forEach(
        (member, own) -> {
          for (int peer : present) {
            if (peer != member && !links.getOrDefault(member, Set.of()).contains(peer)) {
              own.add(peer);
              requireNonNull(broken.get(peer)).add(member);
            }
          }
        });
    while (broken.values().stream().anyMatch(own -> !own.isEmpty())) {
      Integer worst =
          broken.entrySet().stream()
              .reduce(
                  (first, later) ->
                      later.getValue().size() >= first.getValue().size() ? later : first)
              .orElseThrow()
              .getKey();
      broken.remove(worst);
      broken.values().forEach(own -> own.remove(worst));
    }
    return Set.copyOf(broken.keySet());
  }

  List<NodeStatus> statuses() {
    List<NodeStatus> all = new ArrayList<>();
    for (Candidate each : view.coordinators()) {
      all.add(
          new NodeStatus(
              "cn" + (all.size() + 1),
              true,
              true,
              textOf(each.address()),
              each.address().pid(),
              0,
              each.isActive() ? null : "standby"));
    }
    for (Member each : view.members()) {
      boolean isUp = usable.contains(each.id());
      all.add(
          new NodeStatus(
              Transport.nameOf(each.id()),
              false,
              isUp,
              textOf(each.address()),
              each.address().pid(),
              isUp ? Collections.frequency(servers, each.id()) : 0,
              each.isDraining() ? "draining" : null));
    }
    return all;
  }

  int replicaCount() {
    return view.shape().replicaCount();
  }

  /// The assigned members, with others in place of those that are away, and whoever serves it.
  Set<Integer> keepers(Holding holding) {
    int shard = holding.segment.shard();
    Set<Integer> keepers =
        new LinkedHashSet<>(holding.isReplicated ? usable : view.assignment().get(shard));
    keepers.retainAll(usable);
    if (keepers.size() < replicaCount()) {
      Stream.concat(
              holding.copies.keySet().stream().filter(staying::contains),
              standIns(staying, usable, shard).stream())
          .filter(member -> !keepers.contains(member))
          .distinct()
          .limit(replicaCount() - keepers.size())
          .toList()
          .forEach(keepers::add);
    }
    if (usable.contains(servers.get(shard))) {
      keepers.add(servers.get(shard));
    }
    return keepers;
  }

  /// Whether the shard has all the members that it is meant to have.
  boolean isAtRest(int shard) {
    List<Integer> assigned = view.assignment().get(shard);
    return assigned.size() >= replicaCount() && usable.containsAll(assigned);
  }

  /// Whether every shard is served by its leader, with all its members there.
  boolean isSteady() {
    return IntStream.range(0, servers.size())
        .allMatch(
            shard ->
                isAtRest(shard)
                    && view.assignment().get(shard).getFirst().equals(servers.get(shard)));
  }

  /// In an order that spreads the shards, with those that are draining last.
  private static SequencedSet<Integer> standIns(
      List<Integer> staying, Set<Integer> usable, int shard) {
    List<Integer> rotated = new ArrayList<>(staying);
    Collections.rotate(rotated, -shard);
    SequencedSet<Integer> members = new LinkedHashSet<>(rotated);
    members.addAll(usable);
    return members;
  }

  private static String textOf(Address address) {
    return address.host() + ":" + address.port();
  }
}
