package io.sluice.exec.join;

import io.sluice.exec.expr.CompiledExpr;

/// The part of a join's condition that is not its keys, compiled over the columns that it reads.
record Residual(CompiledExpr predicate, PairColumns columns) {}
