package io.sluice.cluster.replica;

import io.sluice.cluster.net.Call;
import io.sluice.engine.node.Message;
import io.sluice.storage.SegmentInfo;
import java.util.List;
import java.util.Set;

/// What a coordinator and its members ask of each other about copies of segments.
public sealed interface ReplicaCall<R> extends Call<R> {
  /// Opens a coordinator's visit. The member forgets all but its files.
  ///
  /// @param lastId the highest of its segment ids that the catalog has, in case an earlier start
  ///   used up its own
  record Attend(long lastId) implements ReplicaCall<Inventory> {}

  /// @param visit a segment id that parts those written before the visit from those written in it
  record Inventory(long visit, List<Long> files) {}

  /// Makes images readable, and files that the member has.
  record Register(List<SegmentInfo> segments) implements ReplicaCall<Message.Done> {}

  /// Copies files from another process, durably, and makes them readable.
  record Fetch(int source, List<SegmentInfo> segments) implements ReplicaCall<Message.Done> {}

  /// Deletes copies, unless the visit in which that was decided is over.
  record Discard(long visit, List<Long> segments) implements ReplicaCall<Message.Done> {}

  /// Reads a whole file, and answers whether it is as it was written.
  record Verify(SegmentInfo segment) implements ReplicaCall<Boolean> {}

  /// Ends the opening of a visit.
  record Admit(long memoryLimitBytes) implements ReplicaCall<Message.Done> {}

  /// @param bytes 0 for the member's own default
  record LimitMemory(long bytes) implements ReplicaCall<Message.Done> {}

  /// From a member, whenever the set of members that it reaches has changed.
  record Links(Set<Integer> peers) implements ReplicaCall<Message.Done> {}
}
