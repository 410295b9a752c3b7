/// Enforces unique indexes and finds rows by their keys. It runs on the coordinator, and asks the
/// data nodes about their key blocks in messages.
///
/// Start reading at [io.sluice.engine.key.UniqueKeys].
package io.sluice.engine.key;
