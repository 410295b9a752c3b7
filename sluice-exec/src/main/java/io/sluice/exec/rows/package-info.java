/// What aggregates, joins and sorts share: hashing, comparing and packing keys, and keeping rows.
///
/// Start reading at [io.sluice.exec.rows.KeyPacking] and [io.sluice.exec.rows.CollectedRows].
package io.sluice.exec.rows;
