package io.sluice.plan;

import io.sluice.plan.function.FunctionId;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// One window function, or an aggregate over a window.
///
/// @param filter a boolean column; an aggregate sees only the rows where it is true
public record WindowCall(
    Column output,
    FunctionId function,
    List<Column> arguments,
    @Nullable Column filter,
    Frame frame,
    Position position) {
  public List<Column> reads() {
    return Stream.concat(
            arguments.stream(),
            Stream.of(filter, frame.start().offset(), frame.end().offset())
                .filter(Objects::nonNull))
        .toList();
  }
}
