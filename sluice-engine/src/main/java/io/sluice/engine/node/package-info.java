/// The coordinator, the data nodes, and the messages between them.
///
/// Nodes share no tables, hash tables or counters: all that passes between them is a [Message] on a
/// [Transport]. One node is a cluster of one, and is its own coordinator.
///
/// Start reading at [RunningQuery].
package io.sluice.engine.node;
