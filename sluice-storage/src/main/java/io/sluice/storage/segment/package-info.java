/// A segment as readers see it, in memory or stored, and the cache of the stored ones that are
/// open.
///
/// Start reading at [Segment].
package io.sluice.storage.segment;
