package io.sluice.exec.join;

import io.sluice.exec.expr.Evaluator;

/// The part of a join's condition that is not its keys, for one task and one table.
record Residual(Evaluator predicate, PairColumns columns) {}
