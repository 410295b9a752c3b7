package io.sluice.data.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.data.error.SluiceException;
import io.sluice.data.memory.Allocator;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.data.vector.VectorBuilder;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class TextFormTest {
  @Test
  void readsAndPrintsAsPostgresDoes() throws IOException {
    List<String> lines;
    try (InputStream in = getClass().getResourceAsStream("text-forms.tsv")) {
      lines = new String(in.readAllBytes(), StandardCharsets.UTF_8).lines().toList();
    }
    List<String> failures = new ArrayList<>();
    for (String line : lines.stream().filter(each -> !each.startsWith("#")).toList()) {
      String[] cells = line.split("\t", -1);
      int[] modifiers =
          Arrays.stream((cells[0] + ":0:0").split(":", -1))
              .skip(1)
              .mapToInt(Integer::parseInt)
              .toArray();
      TypeKind kind = TypeKind.valueOf(cells[0].replaceAll(":.*", ""));
      SqlType type = new SqlType(kind, modifiers[0], modifiers[1]);
      String printed = reprint(type, cells[1]);
      boolean readsBack = printed.startsWith("ERROR") || reprint(type, printed).equals(printed);
      if (!printed.equals(cells[2]) || !readsBack) {
        failures.add(line + " gave " + printed + "\n");
      }
    }
    assertThat(lines).hasSizeGreaterThan(200);
    assertThat(failures).isEmpty();
  }

  @Test
  void valuesThatSluiceCannotHoldAreUnsupported() {
    assertThat(
            List.of(
                reprint(SqlType.NUMERIC, "NaN"),
                reprint(SqlType.NUMERIC, "-Infinity"),
                reprint(SqlType.INTERVAL, "infinity")))
        .containsOnly("ERROR 0A000");
    assertThat(reprint(SqlType.NUMERIC, "1" + "0".repeat(38))).isEqualTo("ERROR 22003");
  }

  @Test
  void longInputIsRefusedWithAShortMessage() {
    String digits = "1".repeat(1_000_000);
    for (SqlType type :
        List.of(SqlType.BIGINT, SqlType.NUMERIC, SqlType.DOUBLE, SqlType.DATE, SqlType.INTERVAL)) {
      assertThatThrownBy(() -> TextForm.of(type).parse(digits))
          .isInstanceOfSatisfying(
              SluiceException.class, e -> assertThat(e.getMessage()).hasSizeLessThan(300));
    }
  }

  @Test
  void malformedUtf8IsRefusedAndAppendsNothing() {
    for (String hex : "00 80 c0af c3 e08080 eda080 f08080af f4908080 e28241 ff".split(" ", -1)) {
      byte[] bytes = HexFormat.of().parseHex("41".repeat(7) + hex + "41".repeat(9));
      VectorBuilder out = VectorBuilder.of(SqlType.TEXT, Allocator.HEAP, 1);
      assertThatThrownBy(() -> TextForm.of(SqlType.TEXT).parse(bytes, 0, bytes.length, out))
          .isInstanceOfSatisfying(
              SluiceException.class, e -> assertThat(e.state().code()).isEqualTo("22021"));
      assertThat(out.size()).isZero();
    }
  }

  @Test
  void doublesSurviveTheRoundTrip() {
    SplittableRandom random = new SplittableRandom(1);
    TextForm form = TextForm.of(SqlType.DOUBLE);
    for (int i = 0; i < 2000; i++) {
      double value =
          i % 2 == 0 ? Double.longBitsToDouble(random.nextLong()) : random.nextInt() / 1000.0;
      assertThat(form.parse(form.formatValue(value))).isEqualTo(Double.valueOf(value));
    }
  }

  @Test
  void datesAgreeWithJavaTime() {
    TextForm form = TextForm.of(SqlType.DATE);
    for (long day = -700_000; day < 2_900_000; day += 997) {
      String iso = LocalDate.ofEpochDay(day).toString();
      assertThat(form.formatValue(day)).isEqualTo(iso);
      assertThat(form.parse(iso)).isEqualTo(day);
    }
  }

  /// Parses from the middle of a buffer of digits, so that reading past either end shows.
  private static String reprint(SqlType type, String text) {
    byte[] bytes = ("1" + text + "1").getBytes(StandardCharsets.UTF_8);
    VectorBuilder out = VectorBuilder.of(type, Allocator.HEAP, 1);
    try {
      TextForm.of(type).parse(bytes, 1, bytes.length - 1, out);
      return TextForm.of(type).format(out.build(), 0);
    } catch (SluiceException e) {
      return "ERROR " + e.state().code();
    }
  }
}
