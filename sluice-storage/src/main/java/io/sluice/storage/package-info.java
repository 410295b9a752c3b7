/// Keeps tables as immutable segments of compressed columns.
///
/// A data node has a [io.sluice.storage.SegmentStore], which writes and scans segments. The
/// coordinator has a [io.sluice.storage.TableManifest] for each table, which orders them. Both plug
/// into pipelines through `io.sluice.exec.spi`, and know nothing of plans or the network.
package io.sluice.storage;
