package io.sluice.storage;

import java.util.BitSet;

/// Rows of one segment. Nobody changes the set once it is here.
public record Deletion(long segmentId, BitSet rows) {}
