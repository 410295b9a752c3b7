/// Finds a segment's rows by their keys.
///
/// A key is known here by two numbers. Its **tag** is part of its hash. Its **lead** is its first
/// column if that compares as a `long`, and lets a search pass over a segment by its bounds. Keys
/// with one tag may differ, so whoever finds rows compares them.
///
/// Start reading at [io.sluice.storage.key.KeyBlock].
package io.sluice.storage.key;
