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
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.AggregateCall;
import java.util.List;

/// The aggregates that list their values.
final class Lists {
  /// `json_agg` of rows that are already JSON. It starts a line for each.
  static final String JSON_OF_ROWS = "json_agg of rows";

  private Lists() {}

  /// Strings, each but the first after its own row's delimiter.
  static Collector joined(AggregateCall call, TaskContext task) {
    return new Listing() {
      @Override
      void write(Chunk arguments, int[] rows, int from, int to, long rowsBefore, ByteBuilder out) {
        TextVector values = (TextVector) arguments.column(0);
        TextVector delimiters = (TextVector) arguments.column(1);
        for (int i = from; i < to; i++) {
          if ((i > from || rowsBefore > 0) && !delimiters.isNull(rows[i])) {
            append(delimiters, rows[i], out);
          }
          append(values, rows[i], out);
        }
      }

      @Override
      void end(int start, ByteBuilder out) {}
    };
  }

  static Collector array(AggregateCall call, TaskContext task) {
    ArrayCodec.Writer array =
        ArrayCodec.of(call.output().type()).new Writer(task.query().newLease());
    return new Listing() {
      @Override
      void write(Chunk arguments, int[] rows, int from, int to, long rowsBefore, ByteBuilder out) {
        int[] members = task.scratch().ints(to - from);
        System.arraycopy(rows, from, members, 0, to - from);
        array.add(arguments.column(0).gather(members, to - from, task.scratch()), to - from, out);
      }

      @Override
      void end(int start, ByteBuilder out) {
        array.end(out);
      }
    };
  }

  static Collector jsonArray(AggregateCall call, TaskContext task) {
    JsonWriter writer = jsonWriter(call, 0, task);
    boolean isStructured =
        call.arguments().getFirst().type().kind() == TypeKind.ARRAY
            || call.function().name().equals(JSON_OF_ROWS);
    return new Listing() {
      @Override
      void write(Chunk arguments, int[] rows, int from, int to, long rowsBefore, ByteBuilder out) {
        for (int i = from; i < to; i++) {
          if (i == from && rowsBefore == 0) {
            out.append('[');
          } else {
            out.append(isStructured && !arguments.column(0).isNull(rows[i]) ? ", \n " : ", ");
          }
          writer.write(arguments.column(0), rows[i], out);
        }
      }

      @Override
      void end(int start, ByteBuilder out) {
        out.append(']');
        endJson(call, start, out);
      }
    };
  }

  static Collector jsonObject(AggregateCall call, TaskContext task) {
    JsonWriter keys = jsonWriter(call, 0, task);
    JsonWriter values = jsonWriter(call, 1, task);
    return new Listing() {
      @Override
      void write(Chunk arguments, int[] rows, int from, int to, long rowsBefore, ByteBuilder out) {
        for (int i = from; i < to; i++) {
          out.append(i == from && rowsBefore == 0 ? "{ " : ", ");
          keys.writeKey(arguments.column(0), rows[i], out);
          out.append(" : ");
          values.write(arguments.column(1), rows[i], out);
        }
      }

      @Override
      void end(int start, ByteBuilder out) {
        out.append(" }");
        endJson(call, start, out);
      }
    };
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

  private static void endJson(AggregateCall call, int start, ByteBuilder out) {
    if (call.output().type().kind() == TypeKind.JSONB) {
      JsonbCodec.normalize(out, start);
    }
  }

  private static void append(TextVector text, int row, ByteBuilder out) {
    out.append(text.bytes(), text.start(row), text.end(row));
  }
}
