package io.sluice.data.text;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.memory.Allocator;
import io.sluice.data.type.Dates;
import io.sluice.data.vector.ByteBuilder;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TimeZone;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// Reads the names of time zones, in any letter case.
public final class TimeZones {
  private static final int MAX_OFFSET_SECONDS = 18 * 3600;
  private static final Pattern HOURS = Pattern.compile("\\s*[+-]?(\\d+\\.?\\d*|\\.\\d+)");
  private static final Pattern POSIX =
      Pattern.compile(
          "(?:[A-Za-z]*+|<[^>]*+>)([+-]?)(\\d{1,3})(?::([0-5]?\\d)(?::([0-5]?\\d))?)?([A-Za-z<].*)?");

  private TimeZones() {}

  /// @param name as `SHOW` prints it; reading it again gives the same zone
  public record Setting(ZoneId zone, String name) {}

  /// Reads the value of `SET TIME ZONE`, in which a bare number counts hours east of Greenwich.
  public static Setting ofSetting(String text) {
    if (text.equalsIgnoreCase("UTC")) {
      return new Setting(ZoneOffset.UTC, "UTC");
    }
    if (HOURS.matcher(text).matches()) {
      ZoneOffset offset = ofSeconds((long) (Double.parseDouble(text) * 3600), text);
      int seconds = offset.getTotalSeconds();
      String east = format(seconds);
      return new Setting(offset, "<" + east + ">" + (seconds == 0 ? "-00" : format(-seconds)));
    }
    String region = Regions.BY_LOWER_CASE.get(text.toLowerCase(Locale.ROOT));
    return region != null
        ? new Setting(ZoneId.of(region).normalized(), region)
        : new Setting(of(text), text.toUpperCase(Locale.ROOT));
  }

  /// Reads a zone as `AT TIME ZONE` does, or raises 22023.
  public static ZoneId of(String text) {
    ZoneId zone = find(text);
    if (zone == null) {
      throw unknown(text);
    }
    return zone;
  }

  /// An abbreviation, which is a fixed offset; a region; or a POSIX offset, which counts west.
  public static @Nullable ZoneId find(String text) {
    String lower = text.toLowerCase(Locale.ROOT);
    ZoneOffset abbreviated = abbreviation(lower);
    if (abbreviated != null) {
      return abbreviated;
    }
    String region = Regions.BY_LOWER_CASE.get(lower);
    if (region != null) {
      return ZoneId.of(region).normalized();
    }
    Matcher posix = POSIX.matcher(text);
    if (!posix.matches()) {
      return null;
    }
    if (posix.group(5) != null) {
      throw SluiceException.unsupported("a POSIX time zone with daylight saving")
          .hint("Name a region, such as Europe/Berlin.");
    }
    long seconds = 0;
    for (int group = 2; group <= 4; group++) {
      seconds =
          seconds * 60 + (posix.group(group) == null ? 0 : Long.parseLong(posix.group(group)));
    }
    return ofSeconds(posix.group(1).equals("-") ? seconds : -seconds, text);
  }

  public static @Nullable ZoneOffset abbreviation(String lowerCase) {
    return Abbreviations.OFFSETS.get(lowerCase);
  }

  /// What clocks in a zone show at an instant, such as `CEST`, or `-03` where no name is in use.
  public static String abbreviation(ZoneId zone, long micros) {
    Instant instant = Instant.ofEpochSecond(Math.floorDiv(micros, Dates.MICROS_PER_SECOND));
    int offset = zone.getRules().getOffset(instant).getTotalSeconds();
    if (zone instanceof ZoneOffset) {
      return offset == 0 ? "UTC" : format(offset);
    }
    String name =
        TimeZone.getTimeZone(zone)
            .getDisplayName(zone.getRules().isDaylightSavings(instant), TimeZone.SHORT, Locale.US);
    if (offset % 60 != 0) {
      return "LMT";
    }
    return Abbreviations.SHOWN.contains(name) ? name : format(offset).replace(":", "");
  }

  /// `+HH`, with minutes and seconds where they are needed.
  public static String format(int offsetSeconds) {
    ByteBuilder out = new ByteBuilder(Allocator.HEAP, 9);
    append(offsetSeconds, out);
    return out.toString();
  }

  static void append(int offsetSeconds, ByteBuilder out) {
    int seconds = Math.abs(offsetSeconds);
    out.append(offsetSeconds < 0 ? '-' : '+');
    Ascii.appendPadded(out, seconds / 3600, 2);
    if (seconds % 3600 != 0) {
      out.append(':');
      Ascii.appendPadded(out, seconds / 60 % 60, 2);
    }
    if (seconds % 60 != 0) {
      out.append(':');
      Ascii.appendPadded(out, seconds % 60, 2);
    }
  }

  static SluiceException unknown(String text) {
    return new SluiceException(
        SqlState.INVALID_PARAMETER_VALUE, "time zone " + Ascii.quoted(text) + " not recognized");
  }

  private static ZoneOffset ofSeconds(long seconds, String text) {
    if (seconds < -MAX_OFFSET_SECONDS || seconds > MAX_OFFSET_SECONDS) {
      throw unknown(text).hint("An offset from UTC is at most 18 hours.");
    }
    return ZoneOffset.ofTotalSeconds((int) seconds);
  }

  /// A class of its own, so that a session in UTC never loads the zone database.
  private static final class Regions {
    static final Map<String, String> BY_LOWER_CASE =
        ZoneId.getAvailableZoneIds().stream()
            .filter(name -> !name.startsWith("SystemV/"))
            .collect(Collectors.toMap(name -> name.toLowerCase(Locale.ROOT), name -> name));
  }

  private static final class Abbreviations {
    /// Each offset from UTC is followed by its names.
    private static final String TABLE =
        """
        -10 hst -09 akst -08 akdt pst -07 mst pdt -06 cst mdt -05 cdt cot est pet
        -04 ast bot edt vet -03:30 nst -03 adt art brt uyt -02:30 ndt -02 brst
        +00 gmt uct ut utc wet z zulu +01 bst cet met mez wat +02 cest eet ist mest mesz sast
        +03 eat eest idt msk +03:30 irt +04 msd +04:30 aft +05 pkt +05:45 npt +06 bdt +06:30 mmt
        +07 ict +08 awst hkt myt pht sgt +09 jst kst +09:30 acst +10 aest +10:30 acdt +11 aedt
        +12 nzst +13 nzdt
        """;

    /// The names that the zone database uses. The JDK has invented others.
    static final Set<String> SHOWN =
        Set.of(
            """
        ACDT ACST ADT AEDT AEST AKDT AKST AST AWST BST CAT CDT CEST CET CST ChST EAT EDT EEST EET EST
        GMT HDT HKT HST IDT IST JST KST MDT MSK MST NDT NST NZDT NZST PDT PKT PST SAST SST WAT WEST
        WET WIB WIT WITA"""
                .split("\\s", -1));

    static final Map<String, ZoneOffset> OFFSETS = read();

    private static Map<String, ZoneOffset> read() {
      Map<String, ZoneOffset> offsets = new HashMap<>();
      ZoneOffset offset = ZoneOffset.UTC;
      for (String word : TABLE.strip().split("\\s", -1)) {
        if (Character.isLetter(word.charAt(0))) {
          offsets.put(word, offset);
        } else {
          offset = ZoneOffset.of(word);
        }
      }
      return offsets;
    }
  }
}
