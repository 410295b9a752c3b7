package io.sluice.exchange;

import org.jspecify.annotations.Nullable;

/// Says which positions of the stream each batch covers. It is kept only for batch consumers, and
/// is guarded by the exchange's lock.
final class RangeDirectory {
  /// A range's number is its exchange batch index. It ends where the next one starts.
  record Range(BatchIndex producerBatch, long start) {}

  private final Window<Range> ranges = new Window<>();
  private @Nullable BatchIndex lastBatch;

  /// The ranges ever recorded.
  long count() {
    return ranges.end();
  }

  Range get(long number) {
    return ranges.get(number);
  }

  void record(BatchIndex batch, long position) {
    if (!batch.equals(lastBatch)) {
      ranges.add(new Range(batch, position));
      lastBatch = batch;
    }
  }

  void forgetBefore(long number) {
    while (ranges.start() < Math.min(number, ranges.end())) {
      ranges.removeFirst();
    }
  }
}
