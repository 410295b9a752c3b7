package io.sluice.exchange;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.memory.MemoryAccount;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Vector;
import io.sluice.exchange.chunk.ChunkCodec;
import io.sluice.exchange.chunk.SealedChunk;
import io.sluice.exchange.link.Frame;
import io.sluice.exchange.link.Inbox;
import io.sluice.exchange.spool.SpoolFiles;
import io.sluice.exchange.spool.TempFiles;
import io.sluice.exchange.task.Urgency;
import io.sluice.exchange.task.Waiter;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// An exchange driven by one thread, over real temporary files.
class ExchangeTest {
  private static final int ROWS = 64;
  private static final long CHUNK_BYTES = ROWS * Long.BYTES + 256;
  private static final Budget BUDGET = Budget.of(2 * CHUNK_BYTES);

  private final MemoryAccount memory = MemoryAccount.root(Long.MAX_VALUE);
  @TempDir Path directory;
  private TempFiles files;

  private static final class FakeWaiter implements Waiter {
    Urgency urgency;
    int wakeCount;

    FakeWaiter(Urgency urgency) {
      this.urgency = urgency;
    }

    @Override
    public Urgency urgency() {
      return urgency;
    }

    @Override
    public void wake() {
      wakeCount++;
    }
  }

  @BeforeEach
  void openFiles() {
    files = new TempFiles(directory, Long.MAX_VALUE);
  }

  @AfterEach
  void nothingIsLeft() {
    assertThat(memory.usedBytes()).isZero();
    assertThat(files.usedBytes()).isZero();
    assertThat(directory).isEmptyDirectory();
  }

  @Test
  void scenario25BatchAndChunkReadersShareOneSpool() {
    Exchange exchange = new Exchange(BUDGET, memory, files);
    ExchangeReader batches = reader(exchange, ScanMode.BATCH);
    ExchangeReader chunks = reader(exchange, ScanMode.CHUNK);
    List<Integer> arrivals = new ArrayList<>(IntStream.range(0, 10).boxed().toList());
    Collections.shuffle(arrivals, new Random(25));
    for (int batch : arrivals) {
      for (int chunk = 0; chunk < 3; chunk++) {
        writeUrgently(exchange, new BatchIndex(batch, 0), 3 * batch + chunk);
      }
    }
    exchange.writer().finish();
    long spooledBytes = exchange.usage().spooledBytes();

    assertThat(readAll(batches)).isEqualTo(rows(30));
    assertThat(batches.batchNumber()).isEqualTo(10);
    assertThat(files.usedBytes()).isEqualTo(spooledBytes);
    assertThat(readAll(chunks)).isEqualTo(rows(30));
    assertThat(spooledBytes).isEqualTo(26L * ChunkCodec.encodedBytes(chunk(0)));
    assertThat(exchange.usage().peakBytes()).isEqualTo(BUDGET.residentBytes() + CHUNK_BYTES);
  }

  @Test
  void segmentsAreDeletedWhileTheReaderGoesOn() {
    Exchange exchange = new Exchange(BUDGET, memory, files);
    ExchangeReader reader = reader(exchange, ScanMode.CHUNK);
    IntStream.range(0, 200).forEach(number -> writeUrgently(exchange, BatchIndex.FIRST, number));
    long spooledBytes = files.usedBytes();

    for (int number = 0; number < 150; number++) {
      assertThat(reader.poll()).isEqualTo(Signal.CHUNK);
    }
    assertThat(files.usedBytes()).isBetween(1L, spooledBytes / 2);
    reader.close();
    exchange.close();
  }

  @Test
  void scenario28UnreadableSpoolFailsEveryReaderForGood() {
    SluiceException unreadable = new SluiceException(SqlState.IO_ERROR, "unreadable");
    Exchange exchange = new Exchange(BUDGET, memory, () -> failingOnce(files.create(), unreadable));
    ExchangeReader first = reader(exchange, ScanMode.CHUNK);
    ExchangeReader second = reader(exchange, ScanMode.BATCH);
    IntStream.range(0, 5).forEach(number -> writeUrgently(exchange, BatchIndex.FIRST, number));
    exchange.writer().finish();

    assertThatThrownBy(() -> readAll(first)).isSameAs(unreadable);
    assertThatThrownBy(first::poll).isSameAs(unreadable);
    assertThatThrownBy(second::poll).isSameAs(unreadable);
  }

  @Test
  void scenario28FullSpoolFailsWriterAndReader() {
    files = new TempFiles(directory, 3 * CHUNK_BYTES);
    Exchange exchange = new Exchange(BUDGET, memory, files);
    ExchangeReader reader = reader(exchange, ScanMode.CHUNK);

    assertThatThrownBy(
            () -> IntStream.range(0, 20).forEach(i -> writeUrgently(exchange, BatchIndex.FIRST, i)))
        .hasMessageContaining("temp_file_limit");
    assertThatThrownBy(reader::poll).hasMessageContaining("temp_file_limit");
  }

  /// Refuses the first allocation, then the second, until the whole run fits.
  @Test
  void runningOutOfMemoryAnywhereLeavesNothing() {
    for (long limitBytes = 0; limitBytes < 20 * CHUNK_BYTES; limitBytes += 64) {
      memory.setLimitBytes(limitBytes);
      try (Exchange exchange = new Exchange(BUDGET, memory, files);
          ExchangeReader reader = reader(exchange, ScanMode.CHUNK)) {
        IntStream.range(0, 8).forEach(number -> writeUrgently(exchange, BatchIndex.FIRST, number));
        exchange.writer().finish();
        assertThat(readAll(reader)).isEqualTo(rows(8));
        return;
      } catch (SluiceException failure) {
        assertThat(failure.state()).isEqualTo(SqlState.OUT_OF_MEMORY);
        nothingIsLeft();
      }
    }
    throw new AssertionError("the run never fitted");
  }

  @Test
  void writersWaitByBudgetUnlessDemandOverridesIt() {
    try (Exchange exchange = new Exchange(BUDGET, memory, files)) {
      exchange.subscribe(ScanMode.CHUNK);
      ExchangeWriter writer = exchange.writer();
      BatchIndex ahead = new BatchIndex(0, 1);
      writeUrgently(exchange, ahead, 2);
      writeUrgently(exchange, ahead, 3);
      assertThat(writer.admits(BatchIndex.FIRST, new FakeWaiter(Urgency.NONE))).isTrue();
      assertThat(writer.admits(ahead, new FakeWaiter(Urgency.DEMANDED))).isFalse();

      writeUrgently(exchange, BatchIndex.FIRST, 0);
      writeUrgently(exchange, BatchIndex.FIRST, 1);
      assertThat(writer.admits(BatchIndex.FIRST, new FakeWaiter(Urgency.NONE))).isFalse();
      assertThat(writer.admits(BatchIndex.FIRST, new FakeWaiter(Urgency.DEMANDED))).isTrue();
      assertThat(writer.admits(ahead, new FakeWaiter(Urgency.URGENT))).isTrue();
      assertThat(exchange.usage().spooledBytes()).isZero();
    }
  }

  @Test
  void reservationIsWokenOnlyForItsOwnBatchOrTheEnd() {
    Exchange exchange = new Exchange(BUDGET, memory, files);
    Subscription subscription = exchange.subscribe(ScanMode.BATCH);
    FakeWaiter owner = new FakeWaiter(Urgency.URGENT);
    FakeWaiter idle = new FakeWaiter(Urgency.NONE);
    ExchangeReader first = subscription.newReader(owner);
    ExchangeReader second = subscription.newReader(idle);
    for (ExchangeReader reader : List.of(first, second)) {
      assertThat(reader.poll()).isEqualTo(Signal.BATCH_ADVANCED);
      assertThat(reader.poll()).isNull();
    }
    assertThat(exchange.isStarved()).isTrue();

    writeUrgently(exchange, BatchIndex.FIRST, 0);
    assertThat(List.of(owner.wakeCount, idle.wakeCount)).containsExactly(1, 0);
    assertThat(exchange.isStarved()).isFalse();
    exchange.writer().finish();
    assertThat(idle.wakeCount).isOne();
    assertThat(readAll(second)).isEmpty();
    assertThat(readAll(first)).isEqualTo(rows(1));
  }

  @Test
  void linkThatLosesAFrameFails() {
    try (Exchange exchange = new Exchange(BUDGET, memory, files)) {
      ExchangeReader reader = reader(exchange, ScanMode.CHUNK);
      Inbox inbox =
          new Inbox(
              exchange, List.of(_ -> {}), 1, cause -> exchange.fail(SluiceException.from(cause)));
      inbox.open();

      inbox.accept(0, new Frame.Advance(0, 1, BatchIndex.END));
      assertThatThrownBy(reader::poll).hasMessageContaining("lost a frame");
    }
  }

  private static ExchangeReader reader(Exchange exchange, ScanMode mode) {
    return exchange.subscribe(mode).newReader(new FakeWaiter(Urgency.NONE));
  }

  private void writeUrgently(Exchange exchange, BatchIndex batch, int number) {
    SealedChunk chunk = SealedChunk.copyOf(chunk(number), memory);
    try {
      assertThat(exchange.tryAppend(0, batch, chunk, new FakeWaiter(Urgency.URGENT))).isTrue();
    } finally {
      chunk.release();
    }
  }

  private static Chunk chunk(int number) {
    long[] values = LongStream.range(0, ROWS).map(row -> (long) number * ROWS + row).toArray();
    return new Chunk(new Vector[] {new LongVector(values, null)}, ROWS);
  }

  private static List<Long> rows(int chunkCount) {
    return LongStream.range(0, (long) chunkCount * ROWS).boxed().toList();
  }

  private static List<Long> readAll(ExchangeReader reader) {
    List<Long> rows = new ArrayList<>();
    for (Signal signal; (signal = requireNonNull(reader.poll())) != Signal.END; ) {
      if (signal == Signal.CHUNK) {
        long[] values = ((LongVector) reader.chunk().chunk().column(0)).values();
        Arrays.stream(values, 0, ROWS).forEach(rows::add);
      }
    }
    return rows;
  }

  private static SpoolFiles.SpoolFile failingOnce(
      SpoolFiles.SpoolFile file, SluiceException failure) {
    AtomicBoolean hasFailed = new AtomicBoolean();
    return new SpoolFiles.SpoolFile() {
      @Override
      public void write(long position, ByteBuffer bytes) {
        file.write(position, bytes);
      }

      @Override
      public void read(long position, ByteBuffer bytes) {
        if (!hasFailed.getAndSet(true)) {
          throw failure;
        }
        file.read(position, bytes);
      }

      @Override
      public void delete() {
        file.delete();
      }
    };
  }
}
