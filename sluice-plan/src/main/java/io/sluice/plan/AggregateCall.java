package io.sluice.plan;

import io.sluice.plan.function.FunctionId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// One aggregate. `count(*)` is `count` without arguments.
///
/// @param distinct only before the planner's rewrites, which turn it into grouping
/// @param filter a boolean column; only rows where it is true are aggregated
/// @param order in which the rows are aggregated; for `WITHIN GROUP`, of the last argument. With
///   one there are no phases, and `distinct` is left to the executor.
/// @param states what a partial phase puts out and a final phase reads; empty in a single phase
public record AggregateCall(
    Column output,
    FunctionId function,
    List<Column> arguments,
    boolean distinct,
    @Nullable Column filter,
    List<SortKey> order,
    List<Column> states,
    Position position) {}
