/// Scalar functions, operators, casts and comparisons, with PostgreSQL's results and errors.
///
/// To add a function, add a `case` to the `declare` method of its family. Start reading at
/// [io.sluice.exec.function.scalar.ScalarFunctions].
package io.sluice.exec.function.scalar;
