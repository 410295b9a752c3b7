package io.sluice.files.parquet;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// How the values of a column are put together from the levels of its leaves.
sealed interface Shape {
  List<Leaf> leaves();

  record Value(Leaf leaf) implements Shape {
    @Override
    public List<Leaf> leaves() {
      return List.of(leaf);
    }
  }

  /// NULL below that definition level.
  record Maybe(int level, Shape present) implements Shape {
    @Override
    public List<Leaf> leaves() {
      return present.leaves();
    }
  }

  record Struct(List<String> names, List<Shape> fields) implements Shape {
    @Override
    public List<Leaf> leaves() {
      return fields.stream().flatMap(field -> field.leaves().stream()).toList();
    }
  }

  /// A list, or with keys a map. It is empty below that definition level, and goes on at that
  /// repetition level.
  record Many(int level, int repetition, @Nullable Shape key, Shape item) implements Shape {
    @Override
    public List<Leaf> leaves() {
      return key == null
          ? item.leaves()
          : Stream.concat(key.leaves().stream(), item.leaves().stream()).toList();
    }
  }

  /// Without a NULL of its own.
  default Shape bare() {
    return this instanceof Maybe maybe ? maybe.present : this;
  }
}
