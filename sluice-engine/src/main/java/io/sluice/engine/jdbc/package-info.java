/// The embedded JDBC driver, and the text of errors, which the shell shares.
///
/// It reaches the database only through sessions and their results. The interfaces whose names end
/// in `Defaults` hold JDBC's overloads, fixed answers and unsupported methods, one to a line, so
/// that the classes hold only logic. Start reading at [SluiceStatement].
package io.sluice.engine.jdbc;
