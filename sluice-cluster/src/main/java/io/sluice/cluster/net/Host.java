package io.sluice.cluster.net;

import io.sluice.data.memory.MemoryAccount;
import io.sluice.engine.node.Transport;
import java.util.concurrent.Executor;
import java.util.function.Function;

/// A process, as each of its connections sees it.
///
/// @param memory is charged for the chunks that arrive
/// @param threads have stacks for the deepest plan
record Host(
    int member,
    Transport transport,
    Frames frames,
    Receiver receiver,
    Function<SegmentCopies.ReadPiece, byte[]> pieces,
    MemoryAccount memory,
    Executor threads) {}
