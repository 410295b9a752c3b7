package io.sluice.exec.aggregate;

import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.TextVectorBuilder;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.AggregateCall;

/// The aggregates that list their values.
final class Lists {
  private Lists() {}

  /// Strings, each but the first after its own row's delimiter.
  static Collector joined(AggregateCall call, TaskContext task) {
    return orNull(
        (arguments, rows, from, to, results) -> {
          TextVector values = (TextVector) arguments.column(0);
          TextVector delimiters = (TextVector) arguments.column(1);
          ByteBuilder out = ((TextVectorBuilder) results).bytes();
          for (int i = from; i < to; i++) {
            if (i > from && !delimiters.isNull(rows[i])) {
              append(delimiters, rows[i], out);
            }
            append(values, rows[i], out);
          }
          ((TextVectorBuilder) results).endValue();
        });
  }

  /// NULL for a group without rows.
  static Collector orNull(Collector collector) {
    return (arguments, rows, from, to, results) -> {
      if (from == to) {
        results.appendNull();
      } else {
        collector.collect(arguments, rows, from, to, results);
      }
    };
  }

  private static void append(TextVector text, int row, ByteBuilder out) {
    out.append(text.bytes(), text.start(row), text.end(row));
  }
}
