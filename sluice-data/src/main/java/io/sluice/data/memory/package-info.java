/// Accounts for memory and recycles large arrays.
///
/// Every large buffer comes from a [io.sluice.data.memory.Lease], which charges a
/// [io.sluice.data.memory.MemoryAccount]. Short-lived vectors come from a task's
/// [io.sluice.data.memory.Scratch].
package io.sluice.data.memory;
