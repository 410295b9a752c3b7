package io.sluice.cli.print;

import io.sluice.data.text.TextForm;
import io.sluice.data.type.TypeKind;
import io.sluice.data.vector.Chunk;
import io.sluice.engine.Result;

/// Prints one result, a chunk at a time.
public interface RowPrinter {
  void print(Chunk chunk);

  /// Not called if the statement fails, so that its output does not look complete.
  void finish();

  static TextForm[] textForms(Result result) {
    return result.fields().stream()
        .map(field -> TextForm.of(field.type(), result.zone()))
        .toArray(TextForm[]::new);
  }

  static boolean isNumber(TypeKind kind) {
    return kind.isInteger() || kind.isFloat() || kind == TypeKind.NUMERIC || kind == TypeKind.OID;
  }
}
