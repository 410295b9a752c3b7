/// The ordered exchange: a spillable, back-pressured log of chunks that many tasks write and read
/// at once while it keeps their order. It carries CTEs, streams between nodes and results.
///
/// It may use `io.sluice.data`, and knows nothing of SQL or sockets.
///
/// Start reading at [Exchange].
package io.sluice.exchange;
