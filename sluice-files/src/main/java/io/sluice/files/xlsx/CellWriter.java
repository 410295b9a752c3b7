package io.sluice.files.xlsx;

import io.sluice.data.text.TextForm;
import io.sluice.data.type.Dates;
import io.sluice.data.type.Interval;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.data.vector.Values;
import io.sluice.data.vector.Vector;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.regex.Pattern;
import org.dhatim.fastexcel.Worksheet;
import org.jspecify.annotations.Nullable;

/// Writes one column's cells. A value that a spreadsheet would alter goes as text, and no cell is a
/// formula.
final class CellWriter {
  private static final int MAX_DIGITS = 15;
  private static final int MAX_CHARACTERS = 32_767;

  /// Spreadsheets count days from here, and agree on them only from March 1900 on.
  private static final long DAY_ZERO = Dates.toDays(1899, 12, 30);

  private static final long FIRST_DAY = Dates.toDays(1900, 3, 1);
  private static final long LAST_DAY = Dates.toDays(9999, 12, 31);

  /// What XML cannot hold or would change, and what would read as the format's escape for that.
  private static final Pattern UNSAFE =
      Pattern.compile("[\\x00-\\x08\\x0B-\\x1F\\uFFFE\\uFFFF]|_(?=x\\p{XDigit}{4}_)");

  private final Worksheet sheet;
  private final int column;
  private final SqlType type;
  private final ZoneId zone;
  private final TextForm form;
  private final @Nullable String format;

  CellWriter(Worksheet sheet, int column, SqlType type, ZoneId zone) {
    this.sheet = sheet;
    this.column = column;
    this.type = type;
    this.zone = type.kind() == TypeKind.TIMESTAMPTZ ? zone : ZoneOffset.UTC;
    form = TextForm.of(type, zone);
    format =
        switch (type.kind()) {
          case DATE -> "yyyy-mm-dd";
          case TIME -> "hh:mm:ss";
          case TIMESTAMP, TIMESTAMPTZ -> "yyyy-mm-dd hh:mm:ss";
          case BIGINT -> "0";
          case NUMERIC ->
              type.scale() > 0 && type.scale() <= MAX_DIGITS
                  ? "0." + "0".repeat(type.scale())
                  : null;
          default -> null;
        };
  }

  /// In characters. A narrower column would hide its numbers.
  int width() {
    return type.kind() == TypeKind.TIMESTAMP || type.kind() == TypeKind.TIMESTAMPTZ ? 20 : 17;
  }

  void write(int sheetRow, Vector values, int row) {
    Object value = Values.get(type, values, row);
    if (value == null) {
      return;
    }
    Number number = asNumber(value);
    if (value instanceof Boolean truth) {
      sheet.value(sheetRow, column, truth);
    } else if (number == null) {
      writeText(sheetRow, form.format(values, row));
    } else {
      sheet.value(sheetRow, column, number);
      if (format != null) {
        sheet.style(sheetRow, column).format(format).set();
      }
    }
  }

  void writeText(int sheetRow, String text) {
    if (text.length() > MAX_CHARACTERS) {
      throw XlsxEncoder.tooLarge(MAX_CHARACTERS + " characters in a cell")
          .context("row %d, column %d".formatted(sheetRow + 1, column + 1));
    }
    sheet.inlineString(
        sheetRow,
        column,
        UNSAFE
            .matcher(text)
            .replaceAll(found -> "_x%04X_".formatted((int) found.group().charAt(0))));
  }

  private @Nullable Number asNumber(Object value) {
    return switch (type.kind()) {
      case SMALLINT, INTEGER, BIGINT -> exact(BigDecimal.valueOf((Long) value));
      case NUMERIC -> exact((BigDecimal) value);
      case REAL, DOUBLE ->
          Double.isFinite((Double) value) ? Double.valueOf(form.formatValue(value)) : null;
      case DATE -> serial((Long) value, 0);
      case TIME -> (double) (Long) value / Interval.MICROS_PER_DAY;
      case TIMESTAMP, TIMESTAMPTZ -> {
        LocalDateTime local = Dates.localDateTime((Long) value, zone);
        yield serial(local.toLocalDate().toEpochDay(), Dates.micros(local.toLocalTime()));
      }
      default -> null;
    };
  }

  private static @Nullable Number exact(BigDecimal number) {
    return number.stripTrailingZeros().precision() <= MAX_DIGITS && Math.abs(number.scale()) < 300
        ? number
        : null;
  }

  private static @Nullable Number serial(long day, long micros) {
    return day < FIRST_DAY || day > LAST_DAY
        ? null
        : (double) (day - DAY_ZERO) + (double) micros / Interval.MICROS_PER_DAY;
  }
}
