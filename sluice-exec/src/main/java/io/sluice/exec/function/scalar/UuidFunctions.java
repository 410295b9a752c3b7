package io.sluice.exec.function.scalar;

import static io.sluice.data.type.TypeKind.SMALLINT;
import static io.sluice.data.type.TypeKind.TIMESTAMPTZ;

import io.sluice.data.type.Dates;
import io.sluice.data.type.TypeKind;
import io.sluice.data.type.Uuids;
import io.sluice.data.type.Zone;
import io.sluice.data.vector.VectorBuilder;
import io.sluice.exec.function.datetime.Timestamps;
import io.sluice.exec.function.kernel.Arguments;
import io.sluice.exec.function.kernel.Kernel;
import io.sluice.plan.function.Volatility;
import java.time.Instant;
import java.time.temporal.ChronoField;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Makes and reads the UUIDs of RFC 9562.
final class UuidFunctions {
  /// Version 7 begins with milliseconds and, after the version, this many bits of their fraction.
  private static final int FRACTION_BITS = 12;

  /// From 1582-10-15, where version 1 counts from, to 1970.
  private static final long GREGORIAN_MICROS = 12_219_292_800_000_000L;

  /// Makes the version 7 UUIDs of a process ascend.
  private static final AtomicLong LAST_TICK = new AtomicLong();

  private UuidFunctions() {}

  static void declare(String name, Overloads f) {
    switch (name) {
      case "gen_random_uuid", "uuidv4" -> makes(f, UUID::randomUUID);
      case "uuidv7" -> {
        makes(f, () -> version7(nextTick()));
        f.of(TypeKind.INTERVAL)
            .volatility(Volatility.VOLATILE)
            .returns(TypeKind.UUID, Kernel.rows(UuidFunctions::shifted));
      }
      case "uuid_extract_version" -> reads(f, SMALLINT, uuid -> (long) uuid.version());
      case "uuid_extract_timestamp" -> reads(f, TIMESTAMPTZ, UuidFunctions::micros);
      default -> {}
    }
  }

  private static void makes(Overloads f, Supplier<UUID> maker) {
    f.of()
        .volatility(Volatility.VOLATILE)
        .returns(
            TypeKind.UUID, Kernel.rows((_, _, out) -> out.appendValue(Uuids.box(maker.get()))));
  }

  /// The result is NULL for a variant that the RFC does not define.
  private static void reads(Overloads f, TypeKind result, Function<UUID, @Nullable Long> part) {
    f.of(TypeKind.UUID)
        .total()
        .returns(
            result,
            Kernel.rows(
                (in, row, out) -> {
                  UUID uuid = Uuids.get(in.text(0), row);
                  out.appendValue(uuid.variant() == 2 ? part.apply(uuid) : null);
                }));
  }

  private static void shifted(Arguments in, int row, VectorBuilder out) {
    long tick = nextTick();
    long micros =
        Timestamps.add(
            (tick >> FRACTION_BITS) * 1000, in.getInterval(0, row), 1, Zone.of(in.clock().zone()));
    if (micros < 0 || micros / 1000 >= 1L << 48) {
      throw Dates.outOfRange("timestamp");
    }
    out.appendValue(
        Uuids.box(version7(micros / 1000 << FRACTION_BITS | tick & (1 << FRACTION_BITS) - 1)));
  }

  private static long nextTick() {
    Instant now = Instant.now();
    long fraction =
        (now.getLong(ChronoField.NANO_OF_SECOND) % 1_000_000 << FRACTION_BITS) / 1_000_000;
    return LAST_TICK.accumulateAndGet(
        now.toEpochMilli() << FRACTION_BITS | fraction,
        (last, current) -> Math.max(last + 1, current));
  }

  private static UUID version7(long tick) {
    return new UUID(
        tick >> FRACTION_BITS << 16 | 7L << FRACTION_BITS | tick & (1 << FRACTION_BITS) - 1,
        UUID.randomUUID().getLeastSignificantBits());
  }

  private static @Nullable Long micros(UUID uuid) {
    return switch (uuid.version()) {
      case 1 -> uuid.timestamp() / 10 - GREGORIAN_MICROS;
      case 7 -> (uuid.getMostSignificantBits() >>> 16) * 1000;
      default -> null;
    };
  }
}
