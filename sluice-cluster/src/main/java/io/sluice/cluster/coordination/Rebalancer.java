package io.sluice.cluster.coordination;

import static java.util.Objects.requireNonNull;

import io.sluice.data.error.SluiceException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.helix.HelixConstants;
import org.apache.helix.HelixRebalanceException;
import org.apache.helix.controller.dataproviders.ResourceControllerDataProvider;
import org.apache.helix.controller.rebalancer.waged.constraints.ConstraintBasedAlgorithmFactory;
import org.apache.helix.controller.rebalancer.waged.model.ClusterModel;
import org.apache.helix.controller.rebalancer.waged.model.ClusterModelProvider;
import org.apache.helix.model.ClusterConfig;
import org.apache.helix.model.ClusterConfig.GlobalRebalancePreferenceKey;
import org.apache.helix.model.IdealState;
import org.apache.helix.model.InstanceConfig;
import org.apache.helix.model.LeaderStandbySMD;
import org.apache.helix.model.Partition;
import org.apache.helix.model.Resource;
import org.apache.helix.model.ResourceAssignment;

/// Asks Helix's weight-aware rebalancer (WAGED) where shards go. All tables share one resource, so
/// that rows that join locally stay together.
///
/// Helix's own controller is not used, since it can neither log in to ZooKeeper nor guard what it
/// writes there.
final class Rebalancer {
  private static final String RESOURCE = "shards";
  private static final String LEADER = LeaderStandbySMD.States.LEADER.name();
  private static final String STANDBY = LeaderStandbySMD.States.STANDBY.name();

  /// A query is as slow as its busiest node. With equal weights, one often leads a shard too many.
  private static final Map<GlobalRebalancePreferenceKey, Integer> PREFERENCES =
      Map.of(
          GlobalRebalancePreferenceKey.EVENNESS,
          100,
          GlobalRebalancePreferenceKey.LESS_MOVEMENT,
          1);

  private final Shape shape;
  private final List<Integer> members;
  private final ResourceControllerDataProvider cluster = new ResourceControllerDataProvider();
  private final Map<String, Resource> resources = Map.of(RESOURCE, new Resource(RESOURCE));

  Rebalancer(Shape shape, List<Integer> members) {
    this.shape = shape;
    this.members = members;
    // Without weights it would not spread the leaders, which do the reading.
    ClusterConfig config = new ClusterConfig("sluice");
    config.setInstanceCapacityKeys(List.of(RESOURCE));
    config.setDefaultInstanceCapacityMap(Map.of(RESOURCE, shape.shardCount()));
    config.setDefaultPartitionWeightMap(Map.of(RESOURCE, 1));
    IdealState ideal = new IdealState(RESOURCE);
    ideal.setRebalanceMode(IdealState.RebalanceMode.FULL_AUTO);
    ideal.setStateModelDefRef(LeaderStandbySMD.name);
    ideal.setReplicas(String.valueOf(shape.replicaCount()));
    ideal.setNumPartitions(shape.shardCount());
    for (int shard = 0; shard < shape.shardCount(); shard++) {
      ideal.setPreferenceList(String.valueOf(shard), List.of());
    }
    cluster.setClusterConfig(config);
    cluster.setStateModelDefMap(Map.of(LeaderStandbySMD.name, LeaderStandbySMD.build()));
    cluster.setIdealStates(List.of(ideal));
    cluster.setInstanceConfigMap(
        names(members).stream().collect(Collectors.toMap(name -> name, InstanceConfig::new)));
  }

  /// Over all the members, moving little of what was before.
  Placement.Assignment baseline(Placement.Assignment before) {
    return solve(
        members,
        ClusterModelProvider.generateClusterModelForBaseline(
            cluster,
            resources,
            names(members),
            Map.of(HelixConstants.ChangeType.INSTANCE_CONFIG, Set.of()),
            toHelix(before)));
  }

  /// The baseline, with stand-ins for the members that are away.
  Placement.Assignment among(
      List<Integer> live, Placement.Assignment baseline, Placement.Assignment before) {
    return solve(
        live,
        ClusterModelProvider.generateClusterModelForPartialRebalance(
            cluster, resources, names(live), toHelix(baseline), toHelix(before)));
  }

  private Placement.Assignment solve(List<Integer> among, ClusterModel model) {
    try {
      ResourceAssignment found =
          requireNonNull(
              ConstraintBasedAlgorithmFactory.getInstance(PREFERENCES)
                  .calculate(model)
                  .getOptimalResourceAssignment()
                  .get(RESOURCE));
      return new Placement.Assignment(
          among,
          IntStream.range(0, shape.shardCount())
              .mapToObj(shard -> leaderFirst(found.getReplicaMap(partition(shard))))
              .toList());
    } catch (HelixRebalanceException failure) {
      throw SluiceException.from(failure);
    }
  }

  private static List<Integer> leaderFirst(Map<String, String> states) {
    return states.keySet().stream()
        .map(Integer::valueOf)
        .sorted(
            Comparator.comparing((Integer member) -> !LEADER.equals(states.get(member.toString())))
                .thenComparingInt(member -> member))
        .toList();
  }

  private static Map<String, ResourceAssignment> toHelix(Placement.Assignment assignment) {
    ResourceAssignment result = new ResourceAssignment(RESOURCE);
    for (int shard = 0; shard < assignment.shards().size(); shard++) {
      List<Integer> holders = assignment.shards().get(shard);
      result.addReplicaMap(
          partition(shard),
          holders.stream()
              .collect(
                  Collectors.toMap(
                      String::valueOf,
                      member -> member.equals(holders.getFirst()) ? LEADER : STANDBY)));
    }
    return Map.of(RESOURCE, result);
  }

  private static Partition partition(int shard) {
    return new Partition(String.valueOf(shard));
  }

  private static Set<String> names(List<Integer> members) {
    return members.stream().map(String::valueOf).collect(Collectors.toSet());
  }
}
