/// Columns of values, and the operations that every layer needs on them: gathering, appending,
/// boxing and hashing.
///
/// Start reading at [io.sluice.data.vector.Vector] and [io.sluice.data.vector.Chunk].
package io.sluice.data.vector;
