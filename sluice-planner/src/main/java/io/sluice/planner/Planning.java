package io.sluice.planner;

import io.sluice.plan.Ids;
import io.sluice.plan.Tuning;
import io.sluice.plan.catalog.Statistics;
import io.sluice.plan.function.FunctionCatalog;
import io.sluice.plan.hint.Hints;

/// What the planner knows of one statement, beside its plan.
public record Planning(
    Statistics statistics, FunctionCatalog functions, Ids ids, Tuning tuning, Hints hints) {}
