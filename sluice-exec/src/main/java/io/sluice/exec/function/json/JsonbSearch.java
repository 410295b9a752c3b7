package io.sluice.exec.function.json;

import io.sluice.data.json.JsonCursor;
import io.sluice.data.json.Jsonb;
import io.sluice.data.json.JsonbCodec;
import io.sluice.data.vector.TextVector;
import io.sluice.exec.function.kernel.Arguments;
import io.sluice.exec.function.kernel.Kernel;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// The tests of what a `jsonb` value holds.
final class JsonbSearch {
  private JsonbSearch() {}

  /// Only at the top may an array be asked for a bare scalar.
  static long contains(Arguments in, int row) {
    Jsonb whole = JsonbCodec.read(in.text(0), row);
    Jsonb part = JsonbCodec.read(in.text(1), row);
    boolean asElement = whole instanceof Jsonb.Elements && part.isScalar();
    return contains(whole, asElement ? new Jsonb.Elements(List.of(part)) : part, in) ? 1 : 0;
  }

  static long hasKey(Arguments in, int row) {
    return hasKey(JsonbCodec.text(in.text(0), row), in.text(1), row) ? 1 : 0;
  }

  /// `?|` and `?&`, which pass over NULLs.
  static Kernel hasKeys(boolean needsAll) {
    return Kernel.toLane(
        (in, row) -> {
          Set<String> held = keys(JsonbCodec.read(in.text(0), row));
          Stream<String> wanted = JsonbEdits.strings(in, 1, row).stream().filter(Objects::nonNull);
          return (needsAll ? wanted.allMatch(held::contains) : wanted.anyMatch(held::contains))
              ? 1
              : 0;
        });
  }

  /// An object is searched in its text, which is the common case.
  private static boolean hasKey(JsonCursor.Value value, TextVector keys, int row) {
    JsonCursor members = value.members();
    return members.kind() == JsonCursor.Kind.OBJECT
        ? JsonPaths.member(members, keys, row) != null
        : keys(JsonbCodec.parse(value.bytes(), value.start(), value.end()))
            .contains(keys.getString(row));
  }

  /// An object's keys, an array's strings, or the value if it is a string.
  private static Set<String> keys(Jsonb value) {
    return value instanceof Jsonb.Members(var byKey)
        ? byKey.keySet()
        : JsonbEdits.elements(value).stream()
            .filter(Jsonb.Text.class::isInstance)
            .map(text -> ((Jsonb.Text) text).value())
            .collect(Collectors.toSet());
  }

  private static boolean contains(Jsonb whole, Jsonb part, Arguments in) {
    return switch (part) {
      case Jsonb.Members(var wanted) ->
          whole instanceof Jsonb.Members(var held)
              && wanted.entrySet().stream()
                  .allMatch(
                      member -> {
                        Jsonb value = held.get(member.getKey());
                        return value != null && contains(value, member.getValue(), in);
                      });
      case Jsonb.Elements(List<Jsonb> wanted) ->
          whole instanceof Jsonb.Elements(List<Jsonb> held)
              && wanted.stream()
                  .allMatch(
                      element -> {
                        in.checkpoint().run();
                        return held.stream().anyMatch(value -> contains(value, element, in));
                      });
      case Jsonb.Decimal(BigDecimal wanted) ->
          whole instanceof Jsonb.Decimal(BigDecimal held) && held.compareTo(wanted) == 0;
      case Jsonb.Text _, Jsonb.Constant _ -> part.equals(whole);
    };
  }
}
