package io.sluice.plan;

import io.sluice.plan.function.FunctionId;
import java.util.List;

/// One call of a function that returns a set.
public record SetCall(
    Column output, FunctionId function, List<Column> arguments, Position position) {}
