package io.sluice.cluster.coordination;

import java.util.UUID;

/// What is fixed when a cluster is created.
///
/// @param id tells it from any other cluster, even one restored from its backup
public record Shape(UUID id, int shardCount, int replicaCount) {}
