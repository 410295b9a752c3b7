package io.sluice.exec.function.json;

import io.sluice.data.array.ArrayCodec;
import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.json.Jsonb;
import io.sluice.data.json.JsonbCodec;
import io.sluice.data.memory.Allocator;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.VectorBuilder;
import io.sluice.exec.function.kernel.Arguments;
import io.sluice.exec.function.kernel.Kernel;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The functions that make a changed copy of a `jsonb` value.
final class JsonbEdits {
  private JsonbEdits() {}

  /// May change the value, which is the first argument.
  @FunctionalInterface
  interface Edit {
    Jsonb apply(Jsonb value, Arguments in, int row);
  }

  static Kernel kernel(Edit edit) {
    return Kernel.toText(
        (in, row, out) ->
            JsonbCodec.write(edit.apply(JsonbCodec.read(in.text(0), row), in, row), out));
  }

  static Jsonb concatenate(Jsonb left, Arguments in, int row) {
    Jsonb right = JsonbCodec.read(in.text(1), row);
    if (left instanceof Jsonb.Members(var first) && right instanceof Jsonb.Members(var second)) {
      first.putAll(second);
      return left;
    }
    return new Jsonb.Elements(
        Stream.concat(elements(left).stream(), elements(right).stream()).toList());
  }

  /// Takes away the members with one of these keys, or the elements that are one of the strings.
  static Jsonb withoutKeys(Jsonb value, Arguments in, int row) {
    Set<@Nullable String> keys =
        new HashSet<>(
            in.type(1).kind() == TypeKind.ARRAY
                ? strings(in, 1, row)
                : List.of(in.getString(1, row)));
    switch (value) {
      case Jsonb.Members(var byKey) -> byKey.keySet().removeIf(keys::contains);
      case Jsonb.Elements(List<Jsonb> values) ->
          values.removeIf(each -> each instanceof Jsonb.Text(String text) && keys.contains(text));
      default -> throw invalid("cannot delete from scalar");
    }
    return value;
  }

  static Jsonb withoutIndex(Jsonb value, Arguments in, int row) {
    if (!(value instanceof Jsonb.Elements(List<Jsonb> values))) {
      throw invalid("only an array can be deleted from by an integer index");
    }
    change(values, in.getLong(1, row), null, false);
    return value;
  }

  static Jsonb withoutPath(Jsonb value, Arguments in, int row) {
    return atPath(value, strings(in, 1, row), null, false);
  }

  static Jsonb set(Jsonb value, Arguments in, int row) {
    boolean creates = in.size() < 4 || in.getLong(3, row) != 0;
    return atPath(value, strings(in, 1, row), JsonbCodec.read(in.text(2), row), creates);
  }

  static List<Jsonb> elements(Jsonb value) {
    return value instanceof Jsonb.Elements(List<Jsonb> values) ? values : List.of(value);
  }

  /// The elements of a `text[]`.
  static List<@Nullable String> strings(Arguments in, int index, int row) {
    VectorBuilder builder = VectorBuilder.of(SqlType.TEXT, Allocator.HEAP, 4);
    int count = ArrayCodec.of(in.type(index)).read(in.text(index), row, builder);
    TextVector texts = (TextVector) builder.build();
    List<@Nullable String> strings = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      strings.add(texts.isNull(i) ? null : texts.getString(i));
    }
    return strings;
  }

  /// Without a replacement, deletes. Only the path's last step is ever created.
  private static Jsonb atPath(
      Jsonb root, List<@Nullable String> path, @Nullable Jsonb replacement, boolean creates) {
    if (root.isScalar()) {
      throw invalid("cannot " + (replacement == null ? "delete" : "set") + " path in scalar");
    }
    Jsonb value = root;
    for (int i = 0; i < path.size() && value != null; i++) {
      String step = path.get(i);
      if (step == null) {
        throw new SluiceException(
            SqlState.NULL_VALUE_NOT_ALLOWED, "path element at position " + (i + 1) + " is null");
      }
      boolean isLast = i == path.size() - 1;
      switch (value) {
        case Jsonb.Members(var byKey) when !isLast -> value = byKey.get(step);
        case Jsonb.Members(var byKey) ->
            byKey.compute(step, (_, old) -> old != null || creates ? replacement : null);
        case Jsonb.Elements(List<Jsonb> values) when !isLast -> {
          long index = fromStart(values, index(step));
          value = index >= 0 && index < values.size() ? values.get((int) index) : null;
        }
        case Jsonb.Elements(List<Jsonb> values) ->
            change(values, index(step), replacement, creates);
        default -> value = null;
      }
    }
    return root;
  }

  private static void change(
      List<Jsonb> values, long written, @Nullable Jsonb replacement, boolean creates) {
    long index = fromStart(values, written);
    if (index < 0 || index >= values.size()) {
      if (creates && replacement != null) {
        values.add(index < 0 ? 0 : values.size(), replacement);
      }
    } else if (replacement == null) {
      values.remove((int) index);
    } else {
      values.set((int) index, replacement);
    }
  }

  private static long fromStart(List<Jsonb> values, long index) {
    return index < 0 ? values.size() + index : index;
  }

  private static int index(String step) {
    try {
      return Integer.parseInt(step.stripLeading());
    } catch (NumberFormatException notInteger) {
      throw new SluiceException(
              SqlState.INVALID_TEXT_REPRESENTATION,
              "path element is not an integer: \"" + step + "\"")
          .causedBy(notInteger);
    }
  }

  private static SluiceException invalid(String message) {
    return new SluiceException(SqlState.INVALID_PARAMETER_VALUE, message);
  }
}
