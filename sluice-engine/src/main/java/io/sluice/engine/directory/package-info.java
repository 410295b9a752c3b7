/// A database's directory: its manifest, its locks, backups and checks. `docs/durability.md` gives
/// the format.
///
/// It changes files only through `io.sluice.storage.disk`, apart from the lock file, which holds
/// nothing that must last. It knows nothing of sessions or queries.
///
/// Start reading at [io.sluice.engine.directory.Directory].
package io.sluice.engine.directory;
