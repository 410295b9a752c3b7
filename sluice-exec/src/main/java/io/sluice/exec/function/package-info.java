/// The catalog of built-in functions that the binder and the planner see.
///
/// Scalar functions are declared in `io.sluice.exec.function.scalar`, and run through the loops of
/// `io.sluice.exec.function.kernel`.
package io.sluice.exec.function;
