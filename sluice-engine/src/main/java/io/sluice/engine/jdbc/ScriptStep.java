package io.sluice.engine.jdbc;

import io.sluice.data.error.ErrorText;
import io.sluice.sql.Script;
import io.sluice.sql.Sql;
import java.util.ArrayList;
import java.util.List;

/// One statement of a string, ready for the session.
///
/// @param returnsKeys whether its rows are generated keys
record ScriptStep(String text, int parameterCount, boolean returnsKeys, ErrorText errorText) {
  /// @param keys the `RETURNING` list that gives generated keys
  /// @param isPrepared false leaves a `?` or `$1` without a value
  static List<ScriptStep> of(String script, String keys, boolean isPrepared) {
    List<ScriptStep> steps = new ArrayList<>();
    for (Script.Piece piece : Script.split(script)) {
      String withKeys = keys.isEmpty() ? null : Script.returning(piece.text(), keys).orElse(null);
      steps.add(
          new ScriptStep(
              withKeys == null ? piece.text() : withKeys,
              isPrepared ? Sql.parameterCount(piece.text()) : 0,
              withKeys != null,
              new ErrorText(
                  withKeys == null ? script : script.substring(0, piece.offset()) + withKeys,
                  piece.offset(),
                  1)));
    }
    return steps;
  }
}
