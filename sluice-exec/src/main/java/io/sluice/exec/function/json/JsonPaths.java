package io.sluice.exec.function.json;

import io.sluice.data.array.ArrayCodec;
import io.sluice.data.array.ArrayCursor;
import io.sluice.data.json.JsonCursor;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.TextVectorBuilder;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.VectorBuilder;
import io.sluice.exec.function.kernel.Arguments;
import io.sluice.exec.function.kernel.Kernel;
import org.jspecify.annotations.Nullable;

/// Finds a part of a JSON value by keys and indexes. It is NULL where the value has no such part.
/// The result type says whether it comes as JSON or as text.
final class JsonPaths {
  private JsonPaths() {}

  static void byKey(Arguments in, int row, VectorBuilder out) {
    append(member(JsonCursor.of(in.text(0), row), in.text(1), row), in, out);
  }

  static void byIndex(Arguments in, int row, VectorBuilder out) {
    JsonCursor.Value value = JsonCursor.Value.of(in.text(0), row);
    long index = in.getLong(1, row);
    JsonCursor.Kind kind = value.members().kind();
    // A jsonb scalar counts as an array of itself.
    boolean isItself =
        in.type(0).kind() == TypeKind.JSONB
            && kind != JsonCursor.Kind.ARRAY
            && kind != JsonCursor.Kind.OBJECT
            && (index == 0 || index == -1);
    append(isItself ? value : element(value, index), in, out);
  }

  /// Each further argument is a step.
  static void byArguments(Arguments in, int row, VectorBuilder out) {
    JsonCursor.Value value = JsonCursor.Value.of(in.text(0), row);
    for (int i = 1; i < in.size() && value != null; i++) {
      value = step(value, in.text(i), row);
    }
    append(value, in, out);
  }

  static Vector byArray(Arguments in) {
    ArrayCursor cursor = ArrayCodec.of(in.type(1)).cursor();
    VectorBuilder path = VectorBuilder.of(SqlType.TEXT, in.allocator(), 16);
    return Kernel.rows(
            (_, row, out) -> {
              path.clear();
              cursor.open(in.text(1), row).read(Integer.MAX_VALUE, path);
              TextVector steps = (TextVector) path.build();
              JsonCursor.Value value = JsonCursor.Value.of(in.text(0), row);
              for (int i = 0; i < path.size() && value != null; i++) {
                value = steps.isNull(i) ? null : step(value, steps, i);
              }
              append(value, in, out);
            })
        .apply(in);
  }

  private static JsonCursor.@Nullable Value step(JsonCursor.Value from, TextVector steps, int row) {
    JsonCursor members = from.members();
    if (members.kind() != JsonCursor.Kind.ARRAY) {
      return member(members, steps, row);
    }
    try {
      return element(from, Integer.parseInt(steps.getString(row).stripLeading()));
    } catch (NumberFormatException _) {
      return null;
    }
  }

  /// Of members with the same key, the last counts.
  static JsonCursor.@Nullable Value member(JsonCursor members, TextVector keys, int row) {
    JsonCursor.Value found = null;
    while (members.kind() == JsonCursor.Kind.OBJECT && members.next()) {
      if (members.hasKey(keys.bytes(), keys.start(row), keys.end(row))) {
        found = members.value();
      }
    }
    return found;
  }

  /// An index counts from zero, or back from the end.
  private static JsonCursor.@Nullable Value element(JsonCursor.Value array, long index) {
    JsonCursor elements = array.members();
    if (elements.kind() != JsonCursor.Kind.ARRAY) {
      return null;
    }
    long left = index < 0 ? array.members().count() + index : index;
    for (; left >= 0 && elements.next(); left--) {
      if (left == 0) {
        return elements.value();
      }
    }
    return null;
  }

  private static void append(JsonCursor.@Nullable Value value, Arguments in, VectorBuilder out) {
    if (value == null) {
      out.appendNull();
    } else {
      value.appendTo((TextVectorBuilder) out, in.resultType().kind());
    }
  }
}
