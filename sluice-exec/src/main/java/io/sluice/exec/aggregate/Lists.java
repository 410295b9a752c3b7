package io.sluice.exec.aggregate;

import io.sluice.data.array.ArrayCodec;
import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.json.JsonWriter;
import io.sluice.data.json.JsonbCodec;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.TextVectorBuilder;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.AggregateCall;
import java.util.List;

/// The aggregates that list their values.
final class Lists {
  /// `json_agg` of rows that are already JSON. It starts a line for each.
  static final String JSON_OF_ROWS = "json_agg of rows";

  /// Writes the value for a group that has rows.
  @FunctionalInterface
  private interface Writer {
    void write(Chunk arguments, int[] rows, int from, int to, ByteBuilder out);
  }

  private Lists() {}

  /// Strings, each but the first after its own row's delimiter.
  static Collector joined(AggregateCall call, TaskContext task) {
    return collector(
        (arguments, rows, from, to, out) -> {
          TextVector values = (TextVector) arguments.column(0);
          TextVector delimiters = (TextVector) arguments.column(1);
          for (int i = from; i < to; i++) {
            if (i > from && !delimiters.isNull(rows[i])) {
              append(delimiters, rows[i], out);
            }
            append(values, rows[i], out);
          }
        });
  }

  static Collector array(AggregateCall call, TaskContext task) {
    ArrayCodec codec = ArrayCodec.of(call.output().type());
    return collector(
        (arguments, rows, from, to, out) -> {
          if (to - from > ArrayCodec.MAX_LENGTH) {
            throw new SluiceException(
                SqlState.PROGRAM_LIMIT_EXCEEDED,
                "array size exceeds the maximum allowed (" + ArrayCodec.MAX_LENGTH + ")");
          }
          int[] members = task.scratch().ints(to - from);
          System.arraycopy(rows, from, members, 0, to - from);
          codec.write(
              arguments.column(0).gather(members, to - from, task.scratch()), 0, to - from, out);
        });
  }

  static Collector jsonArray(AggregateCall call, TaskContext task) {
    JsonWriter writer = jsonWriter(call, 0, task);
    boolean isStructured =
        call.arguments().getFirst().type().kind() == TypeKind.ARRAY
            || call.function().name().equals(JSON_OF_ROWS);
    return jsonCollector(
        call,
        (arguments, rows, from, to, out) -> {
          out.append('[');
          for (int i = from; i < to; i++) {
            if (i > from) {
              out.append(isStructured && !arguments.column(0).isNull(rows[i]) ? ", \n " : ", ");
            }
            writer.write(arguments.column(0), rows[i], out);
          }
          out.append(']');
        });
  }

  static Collector jsonObject(AggregateCall call, TaskContext task) {
    JsonWriter keys = jsonWriter(call, 0, task);
    JsonWriter values = jsonWriter(call, 1, task);
    return jsonCollector(
        call,
        (arguments, rows, from, to, out) -> {
          for (int i = from; i < to; i++) {
            out.append(i == from ? "{ " : ", ");
            keys.writeKey(arguments.column(0), rows[i], out);
            out.append(" : ");
            values.write(arguments.column(1), rows[i], out);
          }
          out.append(" }");
        });
  }

  /// An array of the last argument.
  static SqlType arrayType(List<SqlType> arguments) {
    if (arguments.getLast().kind() == TypeKind.ARRAY) {
      throw new SluiceException(
          SqlState.FEATURE_NOT_SUPPORTED, "arrays of more than one dimension are not supported");
    }
    return SqlType.arrayOf(arguments.getLast());
  }

  private static JsonWriter jsonWriter(AggregateCall call, int argument, TaskContext task) {
    return JsonWriter.of(call.arguments().get(argument).type(), task.query().clock().zone());
  }

  private static Collector jsonCollector(AggregateCall call, Writer json) {
    if (call.output().type().kind() == TypeKind.JSON) {
      return collector(json);
    }
    return collector(
        (arguments, rows, from, to, out) -> {
          int start = out.length();
          json.write(arguments, rows, from, to, out);
          JsonbCodec.normalize(out, start);
        });
  }

  private static Collector collector(Writer writer) {
    return Collector.orNull(
        (arguments, rows, from, to, results) -> {
          TextVectorBuilder texts = (TextVectorBuilder) results;
          writer.write(arguments, rows, from, to, texts.bytes());
          texts.endValue();
        });
  }

  private static void append(TextVector text, int row, ByteBuilder out) {
    out.append(text.bytes(), text.start(row), text.end(row));
  }
}
