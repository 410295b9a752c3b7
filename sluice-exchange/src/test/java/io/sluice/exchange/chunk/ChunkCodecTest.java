package io.sluice.exchange.chunk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.memory.Allocator;
import io.sluice.data.memory.Lease;
import io.sluice.data.memory.MemoryAccount;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.CompressedTextVector;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.SymbolTable;
import io.sluice.data.vector.TextEntries;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Values;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.VectorBuilder;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ChunkCodecTest {
  private static final List<SqlType> TYPES =
      List.of(
          SqlType.BIGINT, SqlType.TEXT, SqlType.numeric(30, 2), SqlType.NUMERIC, SqlType.DOUBLE);

  private final MemoryAccount memory = MemoryAccount.root(Long.MAX_VALUE);

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 7, 16, 1000, Chunk.MAX_ROWS})
  void everyFormOfVectorComesBack(int rowCount) {
    Random random = new Random(rowCount);
    for (int nullPercent : new int[] {0, 30, 100}) {
      Vector[] columns = new Vector[TYPES.size()];
      Arrays.setAll(columns, i -> randomVector(TYPES.get(i), rowCount, nullPercent, random));
      Chunk chunk = new Chunk(columns, rowCount);
      int[] positions = new int[rowCount];
      Arrays.setAll(positions, _ -> random.nextInt(rowCount));

      assertRoundTrip(chunk, TYPES);
      assertRoundTrip(chunk.slice(0, rowCount / 2, Allocator.HEAP), TYPES);
      assertRoundTrip(chunk.gather(positions, rowCount, Allocator.HEAP), TYPES);
    }
  }

  @Test
  void dictionariesLateOffsetsAndChunksWithoutColumnsComeBack() {
    byte[] bytes = "..abc".getBytes(StandardCharsets.UTF_8);
    Vector late = new TextVector(new TextEntries(bytes, new int[] {2, 3, 5}, 2, false), null, null);
    Vector[] columns = {late, Values.repeat(SqlType.TEXT, "née", 2)};

    assertRoundTrip(new Chunk(columns, 2), List.of(SqlType.TEXT, SqlType.TEXT));
    assertRoundTrip(new Chunk(new Vector[0], 9), List.of());
  }

  @Test
  void aStreamKeepsSmallDictionariesAndCompressedText() {
    Vector dictionary = Values.repeat(SqlType.TEXT, "née", 100);
    assertThat(streamed(new Chunk(new Vector[] {dictionary}, 100)).remaining()).isLessThan(140);
    assertRoundTrip(new Chunk(new Vector[] {dictionary}, 100), List.of(SqlType.TEXT));
    Vector text =
        ChunkCodec.decode(streamed(new Chunk(new Vector[] {compressed()}, 2)), Allocator.HEAP)
            .column(0)
            .decompress(2, Allocator.HEAP);
    assertThat(values(new Chunk(new Vector[] {text}, 2), List.of(SqlType.TEXT)))
        .containsExactly("abab", "x");
  }

  @Test
  void damagedBytesAreRefusedOrGiveVectorsThatCanBeRead() {
    Random random = new Random(1);
    Vector[] columns = new Vector[TYPES.size()];
    Arrays.setAll(columns, i -> randomVector(TYPES.get(i), 3, 30, random));
    List<Chunk> chunks =
        List.of(
            new Chunk(columns, 3),
            new Chunk(new Vector[] {compressed()}, 2),
            new Chunk(
                new Vector[] {
                  Values.repeat(SqlType.TEXT, "née", 16), new LongVector(new long[16], null, 0, 300)
                },
                16));
    MemoryAccount little = MemoryAccount.root(1 << 20);
    for (Chunk chunk : chunks) {
      byte[] sound = streamed(chunk).array();
      for (int at = 0;
          at < sound.length;
          at = at == 16 && sound.length > 2000 ? sound.length - 64 : at + 1) {
        for (int value : new int[] {0, 1, 3, 127, -1, -2, -3, -128}) {
          byte[] damaged = sound.clone();
          damaged[at] = (byte) value;
          try (Lease lease = little.newLease()) {
            Chunk decoded = ChunkCodec.decode(ByteBuffer.wrap(damaged), lease);
            assertThat(ChunkCodec.encode(decoded, lease).remaining()).isPositive();
          } catch (SluiceException refused) {
            assertThat(refused.state()).isEqualTo(SqlState.DATA_CORRUPTED);
          }
        }
        ByteBuffer cut = ByteBuffer.wrap(sound, 0, at);
        assertThatThrownBy(() -> ChunkCodec.decode(cut, Allocator.HEAP))
            .isInstanceOf(SluiceException.class);
      }
    }
  }

  @Test
  void boundsComeBack() {
    Chunk chunk = new Chunk(new Vector[] {new LongVector(new long[] {4}, null, -3, 9)}, 1);
    Chunk decoded = ChunkCodec.decode(ChunkCodec.encode(chunk, Allocator.HEAP), Allocator.HEAP);

    LongVector column = (LongVector) decoded.column(0);
    assertThat(List.of(column.min(), column.max())).containsExactly(-3L, 9L);
  }

  /// Goes through pooled arrays, which are longer than asked for and hold old bytes.
  private void assertRoundTrip(Chunk chunk, List<SqlType> types) {
    SealedChunk sealed = SealedChunk.copyOf(chunk, memory);
    try (Lease lease = memory.newLease()) {
      for (ByteBuffer encoded :
          List.of(ChunkCodec.encode(chunk, lease), streamed(sealed.chunk()))) {
        SealedChunk decoded = SealedChunk.decode(encoded, memory);
        assertThat(ChunkCodec.encodedBytes(decoded.chunk()))
            .isEqualTo(ChunkCodec.encodedBytes(chunk))
            .isGreaterThanOrEqualTo(encoded.remaining());
        assertThat(decoded.chunk().rowCount()).isEqualTo(chunk.rowCount());
        assertThat(values(decoded.chunk(), types)).isEqualTo(values(chunk, types));
        decoded.release();
      }
    }
    sealed.release();
    assertThat(memory.usedBytes()).isZero();
  }

  private static List<Object> values(Chunk chunk, List<SqlType> types) {
    List<Object> values = new ArrayList<>();
    for (int column = 0; column < types.size(); column++) {
      for (int row = 0; row < chunk.rowCount(); row++) {
        values.add(Values.get(types.get(column), chunk.column(column), row));
      }
    }
    return values;
  }

  private static Vector randomVector(SqlType type, int rowCount, int nullPercent, Random random) {
    VectorBuilder builder = VectorBuilder.of(type, Allocator.HEAP, rowCount);
    for (int row = 0; row < rowCount; row++) {
      builder.appendValue(random.nextInt(100) < nullPercent ? null : randomValue(type, random));
    }
    return builder.build();
  }

  private static Object randomValue(SqlType type, Random random) {
    return switch (type.kind()) {
      case TEXT -> "aé".repeat(random.nextInt(6));
      case DOUBLE -> random.nextGaussian();
      case NUMERIC ->
          new BigDecimal(
              new BigInteger(90, random), type.isFixedNumeric() ? type.scale() : random.nextInt(9));
      default -> random.nextLong();
    };
  }

  @ParameterizedTest
  @CsvSource({"0, 1", "255, 1", "256, 2", "65535, 2", "65536, 4", "4294967295, 4", "4294967296, 8"})
  void packsALaneInAsFewBytesAsItsBoundsAllow(long span, int width) {
    for (long min : new long[] {Long.MIN_VALUE, -7, Long.MAX_VALUE - span}) {
      long[] values = {min, min + span, min + span / 2};
      Chunk chunk = new Chunk(new Vector[] {new LongVector(values, null, min, min + span)}, 3);
      ByteBuffer bytes = ByteBuffer.allocate(ChunkCodec.encodedBytes(chunk));
      ChunkCodec.encode(chunk, ChunkCodec.Form.PACKED, bytes, Allocator.HEAP);
      assertThat(bytes.remaining()).isEqualTo(3 * (Long.BYTES - width));
      assertThat(((LongVector) ChunkCodec.decode(bytes.flip(), Allocator.HEAP).column(0)).values())
          .isEqualTo(values);
    }
  }

  private static ByteBuffer streamed(Chunk chunk) {
    ByteBuffer bytes = ByteBuffer.allocate(ChunkCodec.streamedBytes(chunk));
    ChunkCodec.encode(chunk, ChunkCodec.Form.STREAMED, bytes, Allocator.HEAP);
    assertThat(bytes.remaining()).isZero();
    return bytes.flip();
  }

  /// "abab" and "x".
  private static Vector compressed() {
    SymbolTable table =
        new SymbolTable(new long[SymbolTable.CODE_COUNT], new byte[SymbolTable.CODE_COUNT]);
    table.symbols()[1] = 'a' | 'b' << 8;
    table.lengths()[1] = 2;
    TextEntries codes =
        new TextEntries(
            new byte[] {1, 1, (byte) SymbolTable.ESCAPE, 'x'}, new int[] {0, 2, 4}, 2, false);
    return new CompressedTextVector(new TextVector(codes, null, null), new long[] {4, 1}, table);
  }
}
