package io.sluice.storage;

import io.sluice.data.memory.Lease;
import io.sluice.data.memory.Scratch;
import io.sluice.plan.catalog.TableDefinition;

/// What the builders of one task share.
///
/// @param peerCount how many tasks the statement may have on all nodes
record WriterTask(
    SegmentStore store,
    TableDefinition table,
    SegmentKeeper keeper,
    Lease lease,
    Scratch scratch,
    int peerCount) {}
