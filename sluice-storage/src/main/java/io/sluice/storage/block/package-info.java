/// Turns vectors into blocks and blocks into vectors.
///
/// Start reading at [io.sluice.storage.block.Block].
package io.sluice.storage.block;
