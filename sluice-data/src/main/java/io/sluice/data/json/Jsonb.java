package io.sluice.data.json;

import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/// A `jsonb` value taken apart. [JsonbCodec] reads and writes it.
public sealed interface Jsonb {
  /// Shorter keys come first, as PostgreSQL prints them.
  Comparator<String> KEY_ORDER =
      Comparator.comparing(
          key -> key.getBytes(StandardCharsets.UTF_8),
          Comparator.<byte[]>comparingInt(utf8 -> utf8.length)
              .thenComparing(Arrays::compareUnsigned));

  record Members(SortedMap<String, Jsonb> byKey) implements Jsonb {
    public static Members empty() {
      return new Members(new TreeMap<>(KEY_ORDER));
    }
  }

  record Elements(List<Jsonb> values) implements Jsonb {}

  record Text(String value) implements Jsonb {}

  record Decimal(BigDecimal value) implements Jsonb {}

  enum Constant implements Jsonb {
    NULL,
    FALSE,
    TRUE
  }

  default boolean isScalar() {
    return !(this instanceof Members || this instanceof Elements);
  }
}
