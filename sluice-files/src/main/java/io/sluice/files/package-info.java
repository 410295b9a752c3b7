/// Files as tables and as the targets of COPY.
///
/// This package finds files, chooses their format and puts written files in place. It may use
/// `io.sluice.exec.spi`, `io.sluice.plan` and `io.sluice.data`.
///
/// Start reading at [io.sluice.files.LocalFiles].
package io.sluice.files;
