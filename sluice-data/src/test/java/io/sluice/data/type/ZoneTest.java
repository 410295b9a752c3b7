package io.sluice.data.type;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ZoneTest {
  @Test
  void agreesWithTheJdkAroundChangesOfTheClocks() {
    Random random = new Random(1);
    for (String name :
        List.of(
            "America/New_York",
            "Australia/Lord_Howe",
            "Pacific/Apia",
            "Africa/Casablanca",
            "+05:45")) {
      ZoneId id = ZoneId.of(name);
      Zone zone = Zone.of(id);
      for (int i = 0; i < 2000; i++) {
        long second = random.nextLong(-4_000_000_000L, 6_000_000_000L);
        ZoneOffsetTransition change = id.getRules().nextTransition(Instant.ofEpochSecond(second));
        second = change == null ? second : change.toEpochSecond() + 1800 * random.nextLong(-30, 30);
        long micros = second * Dates.MICROS_PER_SECOND;
        assertThat(zone.offsetSeconds(micros))
            .isEqualTo(id.getRules().getOffset(Instant.ofEpochSecond(second)).getTotalSeconds());
        long instant =
            LocalDateTime.ofEpochSecond(second, 0, ZoneOffset.UTC)
                .atZone(id)
                .withLaterOffsetAtOverlap()
                .toEpochSecond();
        assertThat(zone.toInstant(micros)).isEqualTo(instant * Dates.MICROS_PER_SECOND);
      }
    }
  }
}
