package io.sluice.exec.query;

/// One link of a stream, which is named by its index in `Plans.preorder`.
public record LinkId(int stream, int sender, int receiver) {}
