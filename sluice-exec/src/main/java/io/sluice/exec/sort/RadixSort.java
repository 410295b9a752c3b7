package io.sluice.exec.sort;

import io.sluice.data.memory.Allocator;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.WideVector;
import io.sluice.exec.rows.Jobs;
import io.sluice.exec.spi.TaskContext;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;

/// A stable radix sort of row numbers, most significant digit first. Rows that tie on one word of
/// their keys (see [SortColumn]) are then sorted by the next.
///
/// All threads split a large run together. The runs that result are sorted independently.
final class RadixSort {
  private static final int MAX_INSERTION_ROWS = 24;
  private static final int MAX_DIGIT_BITS = 11;

  /// A wider digit is worth it if it saves a pass.
  private static final int MAX_LAST_DIGIT_BITS = 13;

  private static final int MIN_PARALLEL_ROWS = 1 << 15;
  private static final int JOBS_PER_THREAD = 8;
  private static final int TIES_AT_ONCE = 32;

  /// Rows that agree in all before one word of one key.
  private record Run(int from, int to, int key, int depth, boolean hasWords) {
    int size() {
      return to - from;
    }

    int boundary(int part, int parts) {
      return from + (int) ((long) size() * part / parts);
    }
  }

  private final RowOrder order;
  private final Chunk table;
  private final int[] rows;
  private final int[] spareRows;
  private final long[] words;
  private final long[] spareWords;

  private RadixSort(RowOrder order, Chunk table, int[] rows, long[] words, Allocator work) {
    this.order = order;
    this.table = table;
    this.rows = rows;
    spareRows = work.ints(table.rowCount());
    this.words = words;
    spareWords = work.longs(table.rowCount());
  }

  /// The table's row numbers in order. The other arrays that it takes are freed on success.
  static int[] sort(
      RowOrder order, Chunk table, int threads, TaskContext task, Allocator allocator) {
    long[] words = allocator.longs(table.rowCount());
    int[] rows = sort(order, table, words, false, threads, task, allocator);
    allocator.free(words);
    return rows;
  }

  /// Like [#sort], by one ascending key of words without NULLs, which it leaves in order.
  static int[] sortInPlace(
      RowOrder order, Chunk table, int threads, TaskContext task, Allocator allocator) {
    LongVector words = (LongVector) table.column(order.keys().getFirst().position());
    return sort(order, table, words.values(), true, threads, task, allocator);
  }

  private static int[] sort(
      RowOrder order,
      Chunk table,
      long[] words,
      boolean hasWords,
      int threads,
      TaskContext task,
      Allocator allocator) {
    int[] rows = allocator.ints(table.rowCount());
    for (int row = 0; row < table.rowCount(); row++) {
      rows[row] = row;
    }
    if (!order.keys().isEmpty()) {
      RadixSort sort = new RadixSort(order, table, rows, words, allocator);
      sort.sortAll(hasWords, threads, task);
      List.of(sort.spareWords, sort.spareRows).forEach(allocator::free);
    }
    return rows;
  }

  private void sortAll(boolean hasWords, int threads, TaskContext task) {
    int maxJobRows = Math.max(MIN_PARALLEL_ROWS, table.rowCount() / threads / JOBS_PER_THREAD);
    Deque<Run> pending = new ArrayDeque<>();
    List<Run> small = new ArrayList<>();
    if (hasWords && table.rowCount() > 1) {
      pending.push(new Run(0, table.rowCount(), 0, 0, true));
    } else {
      beginKey(0, table.rowCount(), 0, pending);
    }
    while (!pending.isEmpty()) {
      Run run = pending.pop();
      if (threads > 1 && run.size() > maxJobRows) {
        split(run, threads, task, pending);
      } else {
        small.add(run);
      }
    }
    int jobs = Math.min(small.size(), threads * JOBS_PER_THREAD);
    Jobs.run(
        task,
        jobs,
        threads > 1 && table.rowCount() > MIN_PARALLEL_ROWS,
        (job, worker) -> {
          Deque<Run> own = new ArrayDeque<>();
          for (int index = job; index < small.size(); index += jobs) {
            own.push(small.get(index));
          }
          while (!own.isEmpty()) {
            split(own.pop(), 1, worker, own);
          }
        });
  }

  private void beginKey(int from, int to, int key, Deque<Run> pending) {
    if (key < order.keys().size() && to - from > 1) {
      boolean hasNulls = table.column(order.keys().get(key).position()).nulls() != null;
      pending.push(new Run(from, to, key, hasNulls ? SortColumn.NULL_DEPTH : 0, false));
    }
  }

  /// Orders a run by one digit, and leaves its buckets pending.
  private void split(Run run, int parts, TaskContext task, Deque<Run> pending) {
    if (run.size() >= Chunk.MAX_ROWS) {
      task.checkpoint();
    }
    SortColumn key = order.keys().get(run.key());
    Vector vector = table.column(key.position());
    long[] mins = new long[parts];
    long[] maxes = new long[parts];
    forEachPart(
        run,
        parts,
        task,
        (part, from, to) -> {
          if (!run.hasWords()) {
            key.fillWords(vector, run.depth(), rows, from, to, words);
          }
          measure(from, to, part, mins, maxes);
        });
    for (int part = 1; part < parts; part++) {
      mins[0] = Math.min(mins[0], mins[part]);
      maxes[0] = Math.max(maxes[0], maxes[part]);
    }
    if (mins[0] != maxes[0]) {
      distribute(run, parts, mins[0], maxes[0] - mins[0], task, pending);
    } else if (key.hasNextWord(vector, rows[run.from()], run.depth())) {
      pending.push(new Run(run.from(), run.to(), run.key(), run.depth() + 1, false));
    } else {
      beginKey(run.from(), run.to(), run.key() + 1, pending);
    }
  }

  private void measure(int from, int to, int part, long[] mins, long[] maxes) {
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    for (int i = from; i < to; i++) {
      min = Math.min(min, words[i]);
      max = Math.max(max, words[i]);
    }
    mins[part] = min;
    maxes[part] = max;
  }

  private void distribute(
      Run run, int parts, long min, long span, TaskContext task, Deque<Run> pending) {
    int spanBits = Long.SIZE - Long.numberOfLeadingZeros(span);
    int bits =
        Math.min(
            spanBits <= MAX_LAST_DIGIT_BITS ? MAX_LAST_DIGIT_BITS : MAX_DIGIT_BITS,
            Integer.SIZE - Integer.numberOfLeadingZeros(run.size()));
    int shift = Math.max(0, spanBits - bits);
    int buckets = (int) (span >>> shift) + 1;
    int mark = task.scratch().mark();
    int[][] cursors = new int[parts][];
    Arrays.setAll(cursors, _ -> task.scratch().ints(buckets));
    forEachPart(
        run, parts, task, (part, from, to) -> count(from, to, min, shift, buckets, cursors[part]));
    int next = run.from();
    for (int bucket = 0; bucket < buckets; bucket++) {
      for (int[] cursor : cursors) {
        int size = cursor[bucket];
        cursor[bucket] = next;
        next += size;
      }
    }
    forEachPart(run, parts, task, (part, from, to) -> scatter(from, to, min, shift, cursors[part]));
    forEachPart(
        run,
        parts,
        task,
        (_, from, to) -> {
          System.arraycopy(spareWords, from, words, from, to - from);
          System.arraycopy(spareRows, from, rows, from, to - from);
        });
    finishBuckets(run, cursors[parts - 1], buckets, shift == 0, pending);
    task.scratch().release(mark);
  }

  /// Sorts the small buckets, and leaves the large ones pending.
  private void finishBuckets(
      Run run, int[] ends, int buckets, boolean usedWholeWord, Deque<Run> pending) {
    boolean isKeyInWord = run.depth() == 0 && order.keys().get(run.key()).isOneWord();
    int keyForTies = run.key() + (isKeyInWord ? 1 : 0);
    boolean tiesAreFinal = keyForTies == order.keys().size();
    if (tiesAreFinal && usedWholeWord) {
      return;
    }
    int from = run.from();
    int tiesEnd = run.from();
    for (int bucket = 0; bucket < buckets; bucket++) {
      int to = ends[bucket];
      if (to - from > MAX_INSERTION_ROWS) {
        pending.push(new Run(from, to, run.key(), run.depth(), true));
      } else if (to - from > 1) {
        sortByWords(from, to);
        for (int i = from + 1; !tiesAreFinal && i < to; i++) {
          spareRows[tiesEnd] = i;
          tiesEnd += words[i] == words[i - 1] ? 1 : 0;
        }
      }
      from = to;
    }
    if (tiesEnd > run.from()) {
      breakTies(run.from(), tiesEnd, keyForTies);
    }
  }

  /// The spare rows in the range are the positions whose word equals the one before.
  private void breakTies(int from, int to, int key) {
    SortColumn column = order.keys().get(key);
    Vector values = table.column(column.position());
    int[] tied = new int[2 * TIES_AT_ONCE];
    long[] unused = new long[tied.length];
    for (int first = from; first < to; first += TIES_AT_ONCE) {
      int count = Math.min(TIES_AT_ONCE, to - first);
      for (int i = 0; i < count; i++) {
        tied[2 * i] = rows[spareRows[first + i] - 1];
        tied[2 * i + 1] = rows[spareRows[first + i]];
      }
      // Without branches these cache misses overlap, which those of the comparisons would not.
      if (!(values instanceof WideVector)) {
        column.fillWords(values, 0, tied, 0, 2 * count, unused);
      }
      for (int i = first; i < first + count; i++) {
        insertAmongTies(spareRows[i], from, key);
      }
    }
  }

  private void insertAmongTies(int position, int limit, int key) {
    int row = rows[position];
    int hole = position;
    for (;
        hole > limit
            && words[hole - 1] == words[position]
            && order.compare(table, rows[hole - 1], table, row, key) > 0;
        hole--) {
      rows[hole] = rows[hole - 1];
    }
    rows[hole] = row;
  }

  private void count(int from, int to, long min, int shift, int buckets, int[] counts) {
    Arrays.fill(counts, 0, buckets, 0);
    for (int i = from; i < to; i++) {
      counts[(int) ((words[i] - min) >>> shift)]++;
    }
  }

  private void scatter(int from, int to, long min, int shift, int[] cursors) {
    for (int i = from; i < to; i++) {
      int target = cursors[(int) ((words[i] - min) >>> shift)]++;
      spareWords[target] = words[i];
      spareRows[target] = rows[i];
    }
  }

  private void sortByWords(int from, int to) {
    for (int i = from + 1; i < to; i++) {
      long word = words[i];
      int row = rows[i];
      int hole = i;
      while (hole > from && words[hole - 1] > word) {
        words[hole] = words[hole - 1];
        rows[hole] = rows[hole - 1];
        hole--;
      }
      words[hole] = word;
      rows[hole] = row;
    }
  }

  private static void forEachPart(Run run, int parts, TaskContext task, PartJob job) {
    if (parts == 1) {
      job.run(0, run.from(), run.to());
    } else {
      task.parallel(
          parts,
          (part, _) -> job.run(part, run.boundary(part, parts), run.boundary(part + 1, parts)));
    }
  }

  @FunctionalInterface
  private interface PartJob {
    void run(int part, int from, int to);
  }
}
