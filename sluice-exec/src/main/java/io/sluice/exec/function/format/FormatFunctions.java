package io.sluice.exec.function.format;

import static io.sluice.data.type.TypeKind.BIGINT;
import static io.sluice.data.type.TypeKind.DATE;
import static io.sluice.data.type.TypeKind.DOUBLE;
import static io.sluice.data.type.TypeKind.INTEGER;
import static io.sluice.data.type.TypeKind.INTERVAL;
import static io.sluice.data.type.TypeKind.NUMERIC;
import static io.sluice.data.type.TypeKind.REAL;
import static io.sluice.data.type.TypeKind.TEXT;
import static io.sluice.data.type.TypeKind.TIMESTAMP;
import static io.sluice.data.type.TypeKind.TIMESTAMPTZ;
import static io.sluice.data.type.TypeKind.UNKNOWN;

import io.sluice.data.type.Dates;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.data.type.Zone;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.TextVectorBuilder;
import io.sluice.data.vector.VectorBuilder;
import io.sluice.exec.function.kernel.Arguments;
import io.sluice.exec.function.kernel.Kernel;
import io.sluice.exec.function.kernel.Memo;
import io.sluice.exec.function.scalar.Casts;
import io.sluice.exec.function.scalar.Overloads;
import io.sluice.plan.Quoting;
import java.util.List;

/// Declares the functions that write and read values by a template.
public final class FormatFunctions {
  private FormatFunctions() {}

  public static void declare(String name, Overloads f) {
    switch (name) {
      case "to_char" -> {
        for (TypeKind kind : List.of(TIMESTAMP, TIMESTAMPTZ, INTERVAL)) {
          f.of(kind, TEXT).specializes(_ -> SqlType.TEXT, _ -> inZone(FormatFunctions::writeDate));
        }
        for (TypeKind kind : List.of(INTEGER, BIGINT, NUMERIC, REAL, DOUBLE)) {
          f.of(kind, TEXT).compiles(1, NumberTemplate::new, TEXT, FormatFunctions::writeNumber);
        }
      }
      case "to_date" ->
          f.of(TEXT, TEXT)
              .compiles(
                  1,
                  DateTemplate::of,
                  DATE,
                  (template, in, row, out) ->
                      out.appendValue(DateReader.read(template, in.getString(0, row)).toDate()));
      case "to_timestamp" ->
          f.of(TEXT, TEXT)
              .specializes(
                  _ -> SqlType.TIMESTAMPTZ,
                  _ ->
                      inZone(
                          (template, zone, in, row, out) ->
                              out.appendValue(
                                  DateReader.read(template, in.getString(0, row))
                                      .toTimestamp(zone))));
      case "to_number" ->
          f.of(TEXT, TEXT)
              .compiles(
                  1,
                  NumberTemplate::new,
                  NUMERIC,
                  (template, in, row, out) ->
                      out.appendValue(
                          template.parts().isEmpty()
                              ? null
                              : new NumberReader(template, in.getString(0, row)).read()));
      case "format" -> {
        f.of(TEXT).specializes(_ -> SqlType.TEXT, _ -> Printf.kernel());
        f.of(TEXT, UNKNOWN).variadic().specializes(_ -> SqlType.TEXT, _ -> Printf.kernel());
      }
      case "quote_ident" ->
          f.of(TEXT)
              .returns(
                  TEXT,
                  Kernel.toText((in, row, out) -> out.append(Quoting.name(in.getString(0, row)))));
      case "quote_literal" -> f.of(UNKNOWN).returns(TEXT, in -> quote(in).withNulls(in.nulls()));
      case "quote_nullable" -> f.of(UNKNOWN).returns(TEXT, FormatFunctions::quote);
      default -> {}
    }
  }

  @FunctionalInterface
  private interface DateOperation {
    void append(DateTemplate template, Zone zone, Arguments in, int row, VectorBuilder out);
  }

  private static Kernel inZone(DateOperation operation) {
    Memo<DateTemplate> templates = new Memo<>(DateTemplate::of);
    return in -> {
      Zone zone = Zone.of(in.clock().zone());
      return Kernel.rows(
              (_, row, out) -> operation.append(templates.get(in.text(1), row), zone, in, row, out))
          .apply(in);
    };
  }

  private static void writeDate(
      DateTemplate template, Zone zone, Arguments in, int row, VectorBuilder out) {
    if (in.text(1).byteCount(row, 1) == 0
        || in.type(0).kind() != INTERVAL && !Dates.isFiniteTimestamp(in.getLong(0, row))) {
      out.appendNull();
      return;
    }
    TypeKind kind = in.type(0).kind();
    DateWriter writer =
        kind == INTERVAL
            ? DateWriter.of(in.getInterval(0, row))
            : DateWriter.of(in.getLong(0, row), kind == TIMESTAMPTZ ? zone : null);
    TextVectorBuilder text = (TextVectorBuilder) out;
    writer.write(template, text.bytes());
    text.endValue();
  }

  private static void writeNumber(
      NumberTemplate template, Arguments in, int row, VectorBuilder out) {
    TextVectorBuilder text = (TextVectorBuilder) out;
    NumberWriter writer = new NumberWriter(template, text.bytes());
    switch (in.type(0).kind()) {
      case REAL -> writer.write(in.getDouble(0, row), 6);
      case DOUBLE -> writer.write(in.getDouble(0, row), 15);
      default -> writer.write(in.getNumeric(0, row));
    }
    text.endValue();
  }

  private static TextVector quote(Arguments in) {
    TextVector text = (TextVector) Casts.kernel(in.type(0), SqlType.TEXT, true).apply(in);
    TextVectorBuilder out = new TextVectorBuilder(SqlType.TEXT, in.allocator(), in.count());
    for (int row = 0; row < in.count(); row++) {
      out.appendValue(Quoting.literal(text.isNull(row) ? null : text.getString(row)));
    }
    return (TextVector) out.build();
  }
}
