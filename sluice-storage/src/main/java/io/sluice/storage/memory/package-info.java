/// Pools the native memory that blocks lie in.
package io.sluice.storage.memory;
