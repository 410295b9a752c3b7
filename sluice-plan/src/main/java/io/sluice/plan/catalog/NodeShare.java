package io.sluice.plan.catalog;

/// What one data node holds of a table.
///
/// @param bytes as stored, with deleted rows that are yet to be compacted away
public record NodeShare(long rowCount, long bytes) {}
