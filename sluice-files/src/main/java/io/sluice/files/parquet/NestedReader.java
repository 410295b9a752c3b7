package io.sluice.files.parquet;

import io.sluice.data.json.JsonSyntax;
import io.sluice.data.json.JsonWriter;
import io.sluice.data.memory.Lease;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.TextVectorBuilder;
import io.sluice.data.vector.Vector;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.Function;

/// Reads a nested column as JSON. Structs and maps become objects.
final class NestedReader implements VectorReader {
  private final Function<Leaf, Slots> slotsOf;
  private final List<Slots> all;
  private final TextVectorBuilder rows;
  private final ByteBuilder out;
  private final int level;
  private final Runnable value;

  /// @param slotsOf gives the same for a leaf each time
  NestedReader(Shape shape, Function<Leaf, Slots> slotsOf, Lease lease) {
    this.slotsOf = slotsOf;
    all = slots(shape);
    rows = new TextVectorBuilder(SqlType.JSON, lease, Chunk.MAX_ROWS);
    out = rows.bytes();
    level = shape instanceof Shape.Maybe maybe ? maybe.level() : 0;
    value = writer(shape.bare());
  }

  @Override
  public Vector read(int rowCount) {
    rows.clear();
    for (int row = 0; row < rowCount; row++) {
      all.forEach(Slots::requireRowStart);
      if (skipsBelow(level, all)) {
        rows.appendNull();
      } else {
        value.run();
        rows.endValue();
      }
    }
    return rows.build();
  }

  private Runnable writer(Shape shape) {
    List<Slots> leaves = slots(shape);
    return switch (shape) {
      case Shape.Value(Leaf leaf) -> {
        JsonWriter json = JsonWriter.of(leaf.requireConversion().type(), ZoneOffset.UTC);
        Slots slots = leaves.getFirst();
        yield () -> {
          int row = slots.take();
          json.write(slots.values(), row, out);
        };
      }
      case Shape.Maybe(int least, Shape present) -> {
        Runnable inner = writer(present);
        yield () -> {
          if (skipsBelow(least, leaves)) {
            out.append("null");
          } else {
            inner.run();
          }
        };
      }
      case Shape.Struct struct -> structWriter(struct);
      case Shape.Many many -> manyWriter(many, leaves);
    };
  }

  private Runnable structWriter(Shape.Struct struct) {
    List<byte[]> keys = JsonSyntax.memberStarts(struct.names());
    List<Runnable> fields = struct.fields().stream().map(this::writer).toList();
    return () -> {
      for (int i = 0; i < keys.size(); i++) {
        out.append(keys.get(i), 0, keys.get(i).length);
        fields.get(i).run();
      }
      out.append('}');
    };
  }

  private Runnable manyWriter(Shape.Many many, List<Slots> leaves) {
    Runnable key = many.key() == null ? null : writer(many.key());
    Runnable item = writer(many.item());
    return () -> {
      out.append(key == null ? '[' : '{');
      for (boolean hasItem = !skipsBelow(many.level(), leaves); hasItem; ) {
        if (key != null) {
          int start = out.length();
          key.run();
          if (out.bytes()[start] != '"') {
            JsonSyntax.quote(out, start);
          }
          out.append(':');
        }
        item.run();
        hasItem = leaves.getFirst().continues(many.repetition());
        if (hasItem) {
          out.append(',');
        }
      }
      out.append(key == null ? ']' : '}');
    };
  }

  /// What is not defined has one slot in each leaf below it.
  private static boolean skipsBelow(int level, List<Slots> leaves) {
    boolean isAbsent = leaves.getFirst().definition() < level;
    if (isAbsent) {
      leaves.forEach(Slots::take);
    }
    return isAbsent;
  }

  private List<Slots> slots(Shape shape) {
    return shape.leaves().stream().map(slotsOf).toList();
  }
}
