package io.sluice.data.array;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.memory.Allocator;
import io.sluice.data.text.TextForm;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.data.vector.Hashes;
import io.sluice.data.vector.TextKeys;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.TextVectorBuilder;
import io.sluice.data.vector.Values;
import io.sluice.data.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/// Arrays against lists of boxed values, drawn from few enough that many are equal.
class ArrayCodecTest {
  /// The samples of each inner list are equal, and less than those of the next.
  record Samples(SqlType type, List<List<String>> ascending) {
    static Samples of(SqlType type, String ascending) {
      return new Samples(
          type,
          Arrays.stream(ascending.split("<", -1))
              .map(same -> List.of(same.split("=", -1)))
              .toList());
    }
  }

  static List<Samples> samples() {
    String nines = "9".repeat(38);
    return List.of(
        Samples.of(SqlType.BOOLEAN, "f<t"),
        Samples.of(SqlType.SMALLINT, "-32768<-1<0<255<256<32767"),
        Samples.of(SqlType.INTEGER, "-2147483648<-1<0<32<2147483647"),
        Samples.of(SqlType.BIGINT, "-9223372036854775808<-1<0<1<9223372036854775807"),
        Samples.of(SqlType.DOUBLE, "-Infinity<-1.5<-5e-324<-0=0<1<Infinity<NaN"),
        Samples.of(SqlType.numeric(9, 2), "-100<-1.25<-1.2<0<0.01<1<1.01<10"),
        Samples.of(SqlType.numeric(38, 0), "-" + nines + "<-18446744073709551616<0<10<" + nines),
        Samples.of(
            SqlType.NUMERIC,
            "-" + nines + "<-10=-10.0<-1.01<-1<-1e-300<0=0.00<1e-16383<0.1=0.100<1<1.1<" + nines),
        Samples.of(
            SqlType.INTERVAL,
            "-1 mon=-30 days<-1 second<0<1 day=24 hours=2 days -24:00<1 mon=720:00"),
        Samples.of(SqlType.TEXT, "<\1<\2< <a<a\1<a <ab<é"),
        Samples.of(SqlType.of(TypeKind.CHAR), "= <a=a =a   <a\t<a b"),
        Samples.of(SqlType.BYTEA, "\\x<\\x00<\\x0000<\\x0001<\\x01<\\x0100<\\x02<\\x20<\\xff"));
  }

  @ParameterizedTest
  @MethodSource("samples")
  void bytesOrderAndHashAsElementsDoAndGiveThemBack(Samples samples) {
    SqlType type = SqlType.arrayOf(samples.type());
    ArrayCodec codec = ArrayCodec.of(type);
    TextForm form = TextForm.of(samples.type());
    Random random = new Random(1);
    int count = 300;
    int[][] ranks = new int[count][];
    List<List<Object>> lists = new ArrayList<>();
    TextVectorBuilder builder = new TextVectorBuilder(type, Allocator.HEAP, count);
    for (int row = 0; row < count; row++) {
      // The rank after the last is NULL.
      ranks[row] = random.ints(random.nextInt(4), 0, samples.ascending().size() + 1).toArray();
      VectorBuilder elements = VectorBuilder.of(samples.type(), Allocator.HEAP, 1);
      for (int rank : ranks[row]) {
        if (rank == samples.ascending().size()) {
          elements.appendNull();
        } else {
          List<String> same = samples.ascending().get(rank);
          elements.appendValue(form.parse(same.get(random.nextInt(same.size()))));
        }
      }
      lists.add(boxed(samples.type(), elements));
      codec.write(elements.build(), 0, elements.size(), builder.bytes());
      builder.endValue();
    }
    TextVector arrays = (TextVector) builder.build();
    long[] hashes = Hashes.ofColumn(type, arrays, count, Allocator.HEAP);

    for (int row = 0; row < count; row++) {
      VectorBuilder read = VectorBuilder.of(samples.type(), Allocator.HEAP, 1);
      assertThat(codec.read(arrays, row, read)).isEqualTo(codec.length(arrays, row));
      assertThat(boxed(samples.type(), read)).isEqualTo(lists.get(row));
      assertThat(TextForm.of(type).parse(TextForm.of(type).format(arrays, row)))
          .isEqualTo(Values.get(type, arrays, row));
      for (int other = 0; other < row; other++) {
        int expected = Integer.signum(Arrays.compare(ranks[row], ranks[other]));
        assertThat(Integer.signum(Arrays.compareUnsigned(key(arrays, row), key(arrays, other))))
            .isEqualTo(expected);
        assertThat(hashes[row] == hashes[other]).isEqualTo(expected == 0);
      }
    }
  }

  private static byte[] key(TextVector arrays, int row) {
    return Arrays.copyOfRange(arrays.bytes(), arrays.start(row), TextKeys.end(arrays, row));
  }

  private static List<Object> boxed(SqlType type, VectorBuilder elements) {
    return IntStream.range(0, elements.size())
        .mapToObj(i -> Values.get(type, elements.build(), i))
        .toList();
  }
}
