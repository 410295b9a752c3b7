package io.sluice.exec.aggregate;

import io.sluice.data.memory.Lease;
import io.sluice.data.memory.Scratch;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Vector;
import io.sluice.exec.rows.CodeCache;
import io.sluice.exec.rows.Rows;
import io.sluice.exec.rows.ValueOrder;
import io.sluice.exec.spi.TaskContext;
import io.sluice.exec.spill.Claim;
import io.sluice.exec.spill.WorkArea;
import io.sluice.plan.Column;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Stands numbers in for the text keys that come as codes into a dictionary or into a join's build
/// side. Groups are then hashed, compared and partitioned as integers, and no text is copied.
///
/// The numbers cannot go to disk. They stop growing at a part of the grant, or once one is decoded.
final class NumberedKeys {
  /// With more entries, too many are new to the one task that may number them at a time.
  private static final int MAX_ENTRIES = 1 << 21;

  /// A larger dictionary tends to be one of many, each of which that task would have to read.
  private static final int MAX_DICTIONARY_ENTRIES = 1 << 12;

  /// @param key its index among the keys
  /// @param position that of its text in the input
  private record Numbered(int key, int position, TextNumbers numbers) {}

  private final List<Numbered> numbered = new ArrayList<>();
  private final List<Column> keys;
  private final List<Column> input;
  private final WorkArea area;
  private final Claim claim;
  private volatile boolean isFrozen;

  /// Judges by the first chunk, if there is one.
  NumberedKeys(
      List<Column> keys,
      List<Column> input,
      @Nullable Chunk first,
      WorkArea area,
      TaskContext task) {
    this.area = area;
    claim = new Claim(area, task.query());
    this.keys = new ArrayList<>(keys);
    this.input = new ArrayList<>(input);
    int[] positions = Rows.positions(keys, input);
    if (first == null || CodeCache.servesForGood(Column.types(keys), first.select(positions))) {
      return;
    }
    for (int key = 0; key < keys.size(); key++) {
      Column column = keys.get(key);
      if (first.column(positions[key]) instanceof TextVector text
          && suits(column.type(), text)
          && tryClaim((long) text.entries().count() * Integer.BYTES)) {
        TextNumbers numbers = new TextNumbers(column.type(), text.entries(), task);
        numbered.add(new Numbered(key, positions[key], numbers));
        Column standIn = new Column(-1 - key, column.name(), SqlType.INTEGER);
        this.keys.set(key, standIn);
        this.input.add(standIn);
      }
    }
  }

  List<Column> keys() {
    return keys;
  }

  /// The aggregate's input, followed by the numbers.
  List<Column> input() {
    return input;
  }

  /// Puts the text back into a chunk that begins with the keys.
  Chunk decode(Chunk groups, Scratch scratch) {
    if (numbered.isEmpty()) {
      return groups;
    }
    isFrozen = true;
    Vector[] columns = groups.columns().clone();
    for (Numbered each : numbered) {
      columns[each.key()] =
          each.numbers().decode((LongVector) columns[each.key()], groups.rowCount(), scratch);
    }
    return new Chunk(columns, groups.rowCount());
  }

  synchronized void close() {
    numbered.forEach(each -> each.numbers().close());
    claim.close();
  }

  /// Claims room for the numbers to double, and for so many more bytes.
  private synchronized boolean tryClaim(long extraBytes) {
    long bytes = extraBytes;
    for (Numbered each : numbered) {
      bytes += each.numbers().peakBytes();
    }
    return bytes == claim.heldBytes()
        || bytes <= area.grant().allowedBytes() / 2 && claim.tryHold(bytes);
  }

  /// Equal values must have the same bytes, since one stands for them in all groups. Entries that
  /// outnumber a chunk's rows belong to no one chunk, and so will come again.
  private static boolean suits(SqlType type, TextVector text) {
    int entryCount = text.entries().count();
    return ValueOrder.of(type) == ValueOrder.TEXT
        && text.codes() != null
        && entryCount <= MAX_ENTRIES
        && (text.entries().isDictionary()
            ? entryCount <= MAX_DICTIONARY_ENTRIES
            : entryCount > Chunk.MAX_ROWS);
  }

  /// One task's way to add the numbers to chunks of the aggregate's input.
  final class Encoder {
    private final Lease lease;
    private final List<TextNumbers.Encoder> encoders;

    Encoder(TaskContext task) {
      lease = task.query().newLease();
      encoders = numbered.stream().map(each -> each.numbers().new Encoder(lease)).toList();
    }

    /// Null once the numbers have stopped growing.
    @Nullable Chunk encode(Chunk chunk, Scratch scratch) {
      if (encoders.isEmpty()) {
        return chunk;
      }
      if (isFrozen || !tryClaim(0)) {
        isFrozen = true;
        return null;
      }
      Vector[] columns = Arrays.copyOf(chunk.columns(), input.size());
      for (int i = 0; i < encoders.size(); i++) {
        TextVector text = (TextVector) chunk.column(numbered.get(i).position());
        LongVector numbers = encoders.get(i).encode(text, chunk.rowCount(), scratch);
        if (numbers == null) {
          return null;
        }
        columns[input.size() - encoders.size() + i] = numbers;
      }
      return new Chunk(columns, chunk.rowCount());
    }

    void close() {
      lease.close();
    }
  }
}
