package io.sluice.engine.jdbc;

import io.sluice.data.error.SluiceException;
import io.sluice.data.type.SqlType;
import java.sql.JDBCType;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// The functions of the JDBC specification's `{fn}` escape, by their groups.
///
/// A line has a name alone if SQL has the same function. Otherwise it has a call and its
/// translation, where `@1` stands for the first argument.
enum EscapeFunctions {
  NUMERIC(
      """
      abs
      acos
      asin
      atan
      atan2
      ceiling
      cos
      cot
      degrees
      exp
      floor
      log(1)       ln(@1)
      log10
      mod
      pi
      power
      radians
      rand(0)      random()
      round(2)     round(@1::numeric, @2)
      sign
      sin
      sqrt
      tan
      truncate(2)  trunc(@1::numeric, @2)
      """),
  STRING(
      """
      ascii
      char(1)       chr(@1)
      char_length
      character_length
      concat(2)     (@1::text || @2)
      insert(4)     overlay(@1 PLACING @4 FROM @2 FOR @3)
      lcase(1)      lower(@1)
      left
      length(1)     length(rtrim(@1))
      locate(2)     strpos(@2, @1)
      locate(3)     regexp_instr(@2, @1, @3, 1, 0, 'q')
      ltrim
      octet_length
      position
      repeat
      replace
      right
      rtrim
      space(1)      repeat(' ', @1)
      substring
      ucase(1)      upper(@1)
      """),
  TIME(
      """
      curdate(0)            current_date
      current_date(0)       current_date
      current_time(0)       localtime
      current_timestamp(0)  current_timestamp
      curtime(0)            localtime
      dayname(1)            to_char(@1, 'FMDay')
      dayofmonth(1)         extract(day FROM @1)::integer
      dayofweek(1)          (extract(dow FROM @1)::integer + 1)
      dayofyear(1)          extract(doy FROM @1)::integer
      extract
      hour(1)               extract(hour FROM @1)::integer
      minute(1)             extract(minute FROM @1)::integer
      month(1)              extract(month FROM @1)::integer
      monthname(1)          to_char(@1, 'FMMonth')
      now
      quarter(1)            extract(quarter FROM @1)::integer
      second(1)             floor(extract(second FROM @1))::integer
      timestampadd
      timestampdiff
      week(1)               extract(week FROM @1)::integer
      year(1)               extract(year FROM @1)::integer
      """),
  SYSTEM(
      """
      database(0)  current_database()
      ifnull(2)    coalesce(@1, @2)
      user(0)      current_user
      """);

  private static final Pattern ARGUMENT = Pattern.compile("@(\\d)");

  private final String lines;

  EscapeFunctions(String lines) {
    this.lines = lines;
  }

  /// With commas between them.
  String names() {
    return lines
        .lines()
        .map(line -> line.replaceFirst("\\(.*", ""))
        .distinct()
        .collect(Collectors.joining(","));
  }

  /// Empty if the call is to stay as it is.
  static Optional<String> translate(String name, List<String> arguments) {
    String call = name + "(" + arguments.size() + ")";
    Optional<String> template =
        switch (call) {
          case "convert(2)" -> Optional.of("@1::" + type(arguments.get(1)));
          case "timestampadd(3)" ->
              Optional.of("(@3 + @2 * INTERVAL '%s')".formatted(unit(arguments.getFirst())));
          case "timestampdiff(3)" -> Optional.of(difference(unit(arguments.getFirst())));
          default ->
              Arrays.stream(values())
                  .flatMap(group -> group.lines.lines())
                  .filter(line -> line.startsWith(call))
                  .map(line -> line.substring(call.length()).strip())
                  .findFirst();
        };
    return template.map(
        text ->
            ARGUMENT
                .matcher(text)
                .replaceAll(
                    place ->
                        Matcher.quoteReplacement(
                            "(" + arguments.get(Integer.parseInt(place.group(1)) - 1) + ")")));
  }

  /// Counts whole units.
  private static String difference(String unit) {
    String measure =
        unit.contains("month")
            ? "extract(year FROM %1$s) * 12 + extract(month FROM %1$s)"
            : "extract(epoch FROM %1$s)";
    String span =
        unit.contains("month")
            ? "age(@3::timestamp, @2::timestamp)"
            : "@3::timestamp - @2::timestamp";
    return "div(%s, %s)::bigint"
        .formatted(measure.formatted(span), measure.formatted("INTERVAL '" + unit + "'"));
  }

  private static String unit(String keyword) {
    return switch (keyword.strip().toUpperCase(Locale.ROOT)) {
      case "SQL_TSI_SECOND" -> "1 second";
      case "SQL_TSI_MINUTE" -> "1 minute";
      case "SQL_TSI_HOUR" -> "1 hour";
      case "SQL_TSI_DAY" -> "1 day";
      case "SQL_TSI_WEEK" -> "7 days";
      case "SQL_TSI_MONTH" -> "1 month";
      case "SQL_TSI_QUARTER" -> "3 months";
      case "SQL_TSI_YEAR" -> "12 months";
      default ->
          throw SluiceException.unsupported("the unit " + keyword.strip())
              .hint("The units are SQL_TSI_SECOND to SQL_TSI_YEAR.");
    };
  }

  private static SqlType type(String keyword) {
    String name = keyword.strip().toUpperCase(Locale.ROOT).replaceFirst("^SQL_", "");
    return Arrays.stream(JDBCType.values())
        .filter(type -> type.name().equals(name))
        .flatMap(type -> Stream.ofNullable(JdbcTypes.sqlType(type.getVendorTypeNumber())))
        .findFirst()
        .orElseThrow(() -> SluiceException.unsupported("converting to " + keyword.strip()));
  }
}
