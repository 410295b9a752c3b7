package io.sluice.exec.aggregate;

import io.sluice.data.vector.Chunk;
import java.util.List;
import java.util.Map;

/// What rows that lie elsewhere add to frames that begin with the first row. Each chunk is one
/// state from [FrameAggregator#stateUpTo], and they are merged in the order given.
///
/// @param before what comes before the rows of every frame
/// @param byEnd all that the frames with these ends consist of, in place of that and their rows
public record Carry(List<Chunk> before, Map<Integer, List<Chunk>> byEnd) {}
