package io.sluice.files.json;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonToken;
import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.json.JsonCursor;
import io.sluice.data.type.SqlType;
import io.sluice.files.format.TextFile;
import io.sluice.files.guess.ColumnGuess;
import io.sluice.files.guess.Spelling;
import io.sluice.files.guess.Trial;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Finds the keys of some objects, and the types of their values.
final class KeySample {
  private static final int MAX_KEYS = 10_000;

  private final class Key {
    final ColumnGuess guess = new ColumnGuess(trial, null);
    final Set<JsonCursor.Kind> kinds = EnumSet.noneOf(JsonCursor.Kind.class);
  }

  private final Trial trial = new Trial();
  private final Map<String, Key> keys = new LinkedHashMap<>();
  private boolean isLines = true;
  private long rowCount;
  private long byteCount;

  /// The kind of JSON value that a column of a guessed type holds, or null for any.
  static JsonCursor.@Nullable Kind kindOf(SqlType type) {
    return switch (type.kind()) {
      case JSON -> null;
      case BOOLEAN -> JsonCursor.Kind.BOOLEAN;
      case BIGINT, DOUBLE, NUMERIC -> JsonCursor.Kind.NUMBER;
      default -> JsonCursor.Kind.STRING;
    };
  }

  static JsonCursor.Kind kindOf(JsonToken token) {
    if (token.isStructStart()) {
      return JsonCursor.Kind.OBJECT;
    }
    return token.isNumeric()
        ? JsonCursor.Kind.NUMBER
        : token.isBoolean() ? JsonCursor.Kind.BOOLEAN : JsonCursor.Kind.STRING;
  }

  /// What is malformed is left for the scan to report, unless nothing comes before it. A start
  /// inside an array gives one object.
  void add(TextFile file, long start, long maxRows) {
    try (ObjectReader objects = new ObjectReader(file, start, file.end())) {
      for (long row = 0; row < Math.max(maxRows, 1) && objects.next(); row++) {
        for (String name = objects.nextKey(); name != null; name = objects.nextKey()) {
          add(name, objects.take());
        }
        isLines &= objects.isLines();
        rowCount++;
      }
      byteCount += objects.offset() - start;
    } catch (SluiceException failure) {
      if (rowCount == 0 || !failure.state().code().startsWith("22")) {
        throw failure;
      }
    }
  }

  List<String> keys() {
    return List.copyOf(keys.keySet());
  }

  /// Values of different kinds stay JSON, so that `1` and `"1"` stay apart.
  SqlType type(String name) {
    Key key = requireNonNull(keys.get(name));
    if (key.kinds.isEmpty()) {
      return SqlType.TEXT;
    }
    SqlType guessed = key.guess.type(Spelling.PLAIN);
    if (key.kinds.equals(Set.of(requireNonNull(kindOf(guessed))))) {
      return guessed;
    }
    return key.kinds.equals(Set.of(JsonCursor.Kind.STRING)) ? SqlType.TEXT : SqlType.JSON;
  }

  boolean isLines() {
    return isLines;
  }

  double bytesPerRow() {
    return (double) Math.max(byteCount, 1) / (double) Math.max(rowCount - 1, 1);
  }

  private void add(String name, ObjectReader.@Nullable Value value) {
    Key key = keys.computeIfAbsent(name, _ -> new Key());
    if (keys.size() > MAX_KEYS) {
      throw new SluiceException(
          SqlState.PROGRAM_LIMIT_EXCEEDED,
          "the objects of a JSON file have more than " + MAX_KEYS + " different keys");
    }
    if (value != null) {
      key.kinds.add(kindOf(value.kind()));
      if (key.guess.isOpen()) {
        key.guess.add(value.text());
      }
    }
  }
}
