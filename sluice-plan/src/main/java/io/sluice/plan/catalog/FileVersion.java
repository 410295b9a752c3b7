package io.sluice.plan.catalog;

/// A file as it was when a statement was bound. Reading any other version of it is an error.
///
/// @param path a path or a URL, as errors name it
/// @param tag differs once the file is changed or replaced
public record FileVersion(String path, long size, String tag) {}
