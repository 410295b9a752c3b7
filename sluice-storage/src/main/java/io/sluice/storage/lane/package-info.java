/// Compresses, filters and decodes the `long`s of one block.
///
/// Everything but text bytes is a [io.sluice.storage.lane.Lane]: values, NULL flags, dictionary
/// codes, and the offsets and lengths of strings.
package io.sluice.storage.lane;
