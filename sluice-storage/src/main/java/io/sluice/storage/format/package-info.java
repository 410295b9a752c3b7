/// The bytes of a stored segment, which docs/storage.md lays out. It touches no file.
///
/// Start reading at [SegmentEncoder].
package io.sluice.storage.format;
