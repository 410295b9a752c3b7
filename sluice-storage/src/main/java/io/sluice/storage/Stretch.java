package io.sluice.storage;

/// The rows of a table from one position to just before another.
///
/// @param isScattered whether its rows change from shard to shard so often that a copy should bring
///   them together
public record Stretch(long from, long to, boolean isScattered) {}
