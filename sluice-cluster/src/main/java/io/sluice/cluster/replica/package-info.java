/// Keeps copies of segments on the members of a cluster, and chooses who serves each shard.
///
/// [Replicas] is the coordinator's side, and [Shelf] a member's. They use the network and the
/// coordination service, and know nothing of SQL. Start reading at [Replicas].
@NullMarked
package io.sluice.cluster.replica;

import org.jspecify.annotations.NullMarked;
