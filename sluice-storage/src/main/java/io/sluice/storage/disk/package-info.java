/// Every change to a database's directory passes through [io.sluice.storage.disk.Disk], so that a
/// test can fail or tear each one. Reads and mappings use the file system directly.
package io.sluice.storage.disk;
