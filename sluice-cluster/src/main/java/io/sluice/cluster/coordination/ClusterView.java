package io.sluice.cluster.coordination;

import java.util.List;
import java.util.Optional;

/// Who belongs to a cluster at one moment, and where its shards should be.
///
/// @param members by ascending id
/// @param assignment for each shard the ids of its members, the leader first. It follows the
///   members after a moment, so it may name one that is gone. A list is shorter than the replica
///   count while members are too few, and empty until the first has been placed.
public record ClusterView(
    Shape shape,
    List<Member> members,
    List<List<Integer>> assignment,
    List<Candidate> coordinators) {
  public Optional<Member> member(int id) {
    return members.stream().filter(member -> member.id() == id).findAny();
  }

  public Optional<Candidate> activeCoordinator() {
    return coordinators.stream().filter(Candidate::isActive).findAny();
  }
}
