package io.sluice.exec.function.json;

import io.sluice.data.json.JsonCursor;
import io.sluice.data.json.JsonbCodec;
import io.sluice.data.text.TextForm;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.data.vector.TextVector;
import io.sluice.exec.function.kernel.Kernel;
import io.sluice.exec.function.scalar.Casts;

/// Casts from and to `jsonb`, other than those of strings.
public final class JsonbCasts {
  private JsonbCasts() {}

  public static Kernel kernel(SqlType to) {
    return switch (to.kind()) {
      case JSONB ->
          Kernel.toText(
              (in, row, out) -> {
                TextVector json = in.text(0);
                JsonbCodec.write(
                    JsonbCodec.parse(json.bytes(), json.start(row), json.end(row)), out);
              });
      case JSON -> Casts.kernel(SqlType.JSONB, SqlType.TEXT, true);
      case BOOLEAN, REAL, DOUBLE, NUMERIC -> scalars(to);
      default ->
          in ->
              Casts.apply(
                  scalars(SqlType.NUMERIC)
                      .apply(in.with(in.types(), SqlType.NUMERIC, in.vectors())),
                  SqlType.NUMERIC,
                  to,
                  in);
    };
  }

  private static Kernel scalars(SqlType to) {
    TextForm form = TextForm.of(to);
    JsonCursor.Kind wanted =
        to.kind() == TypeKind.BOOLEAN ? JsonCursor.Kind.BOOLEAN : JsonCursor.Kind.NUMBER;
    return Kernel.rows(
        (in, row, out) -> {
          JsonCursor.Value text = JsonbCodec.text(in.text(0), row);
          JsonCursor cursor = text.members();
          if (cursor.kind() == JsonCursor.Kind.NULL) {
            out.appendNull();
          } else {
            cursor.require(wanted);
            form.parse(text.bytes(), text.start(), text.end(), out);
          }
        });
  }
}
