package io.sluice.data.error;

/// A record with a value that does not fit the type that was guessed for its column.
///
/// @param offset where the record starts in the file's text, once that is decompressed and in UTF-8
public record Misfit(String path, long offset) {}
