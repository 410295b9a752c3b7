package io.sluice.exec.expr;

import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.TextEntries;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Vector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// An expression of one text column. When that comes with a dictionary, the body runs once for each
/// entry, and rows look their results up. It also runs once for a value that all rows share.
record PerEntry(int slot, boolean mayBeEmpty, Node body) implements Node {
  /// The results are not charged to an account, so they must stay small.
  private static final int MAX_ENTRIES = 1 << 16;

  private static final int MAX_RESULT_BYTES = 1 << 20;

  /// What a task knows of the dictionary that it met last.
  private static final class Cache {
    final TextEntries dictionary;
    long rowsSeen;
    boolean wasTried;

    /// A row for each entry, and then one for NULL.
    @Nullable Vector results;

    Cache(TextEntries dictionary) {
      this.dictionary = dictionary;
    }
  }

  @Override
  public Vector evaluate(Rows rows) {
    if (!(rows.stored(slot) instanceof TextVector text)) {
      return body.evaluate(rows);
    }
    Vector results = results(text.entries(), rows);
    if (results == null && rows.count() > 1 && text.repeatsOneValue(rows.count())) {
      Rows first = rows.unrelated(1);
      first.keep(slot, text);
      int[] zeros = rows.scratch().ints(rows.count());
      Arrays.fill(zeros, 0, rows.count(), 0);
      return body.evaluate(first).gather(zeros, rows.count(), rows.scratch());
    }
    return results == null
        ? body.evaluate(rows)
        : results.gather(resultRows(text, rows), rows.count(), rows.scratch());
  }

  @Override
  public int select(Rows rows, int[] selected) {
    if (!(rows.stored(slot) instanceof TextVector text
        && results(text.entries(), rows) instanceof LongVector results)) {
      return body.select(rows, selected);
    }
    long[] flags = results.values();
    int[] entries = resultRows(text, rows);
    int found = 0;
    for (int row = 0; row < rows.count(); row++) {
      selected[found] = row;
      found += (int) flags[entries[row]];
    }
    return found;
  }

  private @Nullable Vector results(TextEntries entries, Rows rows) {
    if (!entries.isDictionary() || entries.count() > MAX_ENTRIES || entries.count() == 0) {
      return null;
    }
    Cache cache =
        rows.workspace().state(this) instanceof Cache last && last.dictionary == entries
            ? last
            : new Cache(entries);
    rows.workspace().setState(this, cache);
    cache.rowsSeen += rows.count();
    // Waiting until the rows have cost as much as the entries would at most doubles the work.
    if (!cache.wasTried && cache.rowsSeen >= entries.count()) {
      cache.wasTried = true;
      cache.results = Speculation.attempt(rows.scratch(), () -> computeAll(entries, rows));
    }
    return cache.results;
  }

  /// Null if the results are too large.
  private @Nullable Vector computeAll(TextEntries entries, Rows rows) {
    Scratch scratch = rows.scratch();

    int count = entries.count() + 1;
    Rows all = rows.unrelated(count);
    int[] codes = all.allPositions();
    codes[count - 1] = 0;
    boolean[] nulls = scratch.booleans(count);
    for (int entry = 0; entry < entries.count(); entry++) {
      nulls[entry] = !mayBeEmpty && entries.offsets()[entry] == entries.offsets()[entry + 1];
    }
    nulls[count - 1] = true;
    all.keep(slot, new TextVector(entries, codes, nulls));
    Vector results = body.evaluate(all);
    if (results instanceof TextVector text && text.byteCount(0, count) > MAX_RESULT_BYTES) {
      return null;
    }
    return withZerosForNulls(Dictionaries.freeze(results, count), count);
  }

  /// Lets [#select] take NULL for false without looking.
  private static Vector withZerosForNulls(Vector results, int count) {
    if (results instanceof LongVector lane) {
      for (int row = 0; row < count; row++) {
        lane.values()[row] = lane.isNull(row) ? 0 : lane.values()[row];
      }
    }
    return results;
  }

  private static int[] resultRows(TextVector text, Rows rows) {
    int[] codes = text.codes();
    if (text.nulls() == null && codes != null) {
      return codes;
    }
    int[] positions = rows.scratch().ints(rows.count());
    for (int row = 0; row < rows.count(); row++) {
      positions[row] = text.isNull(row) ? text.entries().count() : text.entry(row);
    }
    return positions;
  }
}
