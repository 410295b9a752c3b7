package io.sluice.storage.key;

public record StoredRow(long segmentId, int row) {}
