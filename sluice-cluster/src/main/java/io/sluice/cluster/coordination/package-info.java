/// What the processes of a cluster agree on, kept in ZooKeeper: who belongs to it, where shards
/// should be, which coordinator is active, and the catalog. Helix's rebalancer places the shards.
///
/// It moves no segments and runs no queries. [io.sluice.cluster.coordination.Znodes] lists what it
/// stores, and [io.sluice.cluster.coordination.Timing] how long it waits.
///
/// Start reading at [io.sluice.cluster.coordination.Coordination].
package io.sluice.cluster.coordination;
