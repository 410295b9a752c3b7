package io.sluice.exec.aggregate;

import io.sluice.data.memory.Lease;
import io.sluice.data.memory.Scratch;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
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

/// Stands numbers in for the text keys that are short, or that come as codes into a dictionary or
/// into a join's build side. Groups are then hashed, compared and partitioned as integers, and no
/// text is copied.
///
/// The table behind [TextNumbers] cannot go to disk. It stops growing at a part of the grant, or
/// once a number is decoded.
final class NumberedKeys {
  /// With more entries, too many are new to the one task that may number them at a time.
  private static final int MAX_ENTRIES = 1 << 21;

  /// A larger dictionary tends to be one of many, each of which that task would have to read.
  private static final int MAX_DICTIONARY_ENTRIES = 1 << 12;

  private static final int MIN_ROWS_TO_JUDGE_LENGTH = 256;

  /// @param key its index among the keys
  /// @param position that of its text in the input
  private record Numbered(int key, int position, StandIn numbers) {}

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
      // Equal values must have the same bytes, since one stands for them in all groups.
      StandIn numbers =
          ValueOrder.of(column.type()) == ValueOrder.TEXT
              ? choose(
                  column.type(), (TextVector) first.column(positions[key]), first.rowCount(), task)
              : null;
      if (numbers != null) {
        numbered.add(new Numbered(key, positions[key], numbers));
        Column standIn = new Column(-1 - key, column.name(), numbers.type());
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
    if (numbered.stream().anyMatch(each -> each.numbers().stopsOnceDecoded())) {
      isFrozen = true;
    }
    Vector[] columns = groups.columns().clone();
    for (Numbered each : numbered) {
      columns[each.key()] = each.numbers().decode(columns[each.key()], groups.rowCount(), scratch);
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

  private @Nullable StandIn choose(SqlType type, TextVector text, int count, TaskContext task) {
    if (recurs(text) && tryClaim((long) text.entries().count() * Integer.BYTES)) {
      return new TextNumbers(type, text.entries(), task);
    }
    return count >= MIN_ROWS_TO_JUDGE_LENGTH
            && !text.entries().isDictionary()
            && SpelledNumbers.suits(text, count)
        ? new SpelledNumbers()
        : null;
  }

  /// Entries that outnumber a chunk's rows belong to no one chunk, and so will come again.
  private static boolean recurs(TextVector text) {
    int entryCount = text.entries().count();
    return text.codes() != null
        && entryCount <= MAX_ENTRIES
        && (text.entries().isDictionary()
            ? entryCount <= MAX_DICTIONARY_ENTRIES
            : entryCount > Chunk.MAX_ROWS);
  }

  /// One task's way to add the numbers to chunks of the aggregate's input.
  final class Encoder {
    private final Lease lease;
    private final List<StandIn.Encoder> encoders;

    Encoder(TaskContext task) {
      lease = task.query().newLease();
      encoders = numbered.stream().map(each -> each.numbers().newEncoder(lease)).toList();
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
        Vector numbers = encoders.get(i).encode(text, chunk.rowCount(), scratch);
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
