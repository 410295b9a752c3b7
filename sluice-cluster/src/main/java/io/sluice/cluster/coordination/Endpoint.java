package io.sluice.cluster.coordination;

/// Where other processes reach a process.
public record Endpoint(String host, int port, long pid) {}
