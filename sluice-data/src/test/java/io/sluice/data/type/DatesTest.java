package io.sluice.data.type;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.LocalDate;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class DatesTest {
  @Test
  void agreesWithJavaTimeOverTheWholeRange() {
    SplittableRandom random = new SplittableRandom(2);
    LongStream.concat(
            LongStream.concat(
                LongStream.range(10_500, 12_000), LongStream.of(Dates.MIN_DAY, Dates.MAX_DAY)),
            random.longs(5000, Dates.MIN_DAY, Dates.MAX_DAY))
        .forEach(
            days -> {
              LocalDate date =
                  LocalDate.of((int) Dates.year(days), Dates.month(days), Dates.dayOfMonth(days));
              assertThat(date.toEpochDay()).isEqualTo(days);
              assertThat(Dates.toDays(date.getYear(), date.getMonthValue(), date.getDayOfMonth()))
                  .isEqualTo(days);
            });
  }
}
