package io.sluice.cluster.net;

/// A request to a process rather than to its node. Its kinds are the records of a sealed interface.
///
/// @param <R> what it answers
@SuppressWarnings("UnusedTypeParameter") // It ties a call to its answer.
public interface Call<R> {}
