/// Evaluates expressions a vector at a time, and holds the operators that do only that.
///
/// An expression compiles once a query to a tree of immutable nodes, which all tasks share. Start
/// reading at [io.sluice.exec.expr.CompiledExpr].
package io.sluice.exec.expr;
