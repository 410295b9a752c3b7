package io.sluice.sql.bind;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.sql.syntax.Name;
import io.sluice.sql.type.Spelling;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/// Resolves a parenthesized list of column names.
final class ColumnLists {
  private ColumnLists() {}

  /// Each name's index among the columns. No column may be listed twice.
  static List<Integer> ordinals(List<Name> listed, List<String> columns, String owner) {
    Set<Integer> ordinals = new LinkedHashSet<>();
    for (Name name : listed) {
      int ordinal = columns.indexOf(name.text());
      if (ordinal < 0) {
        throw Spelling.suggest(
            Errors.at(
                name.offset(),
                SqlState.UNDEFINED_COLUMN,
                "column \"%s\" of %s does not exist",
                name.text(),
                owner),
            name.text(),
            columns);
      }
      if (ordinal != columns.lastIndexOf(name.text())) {
        throw Errors.at(
            name.offset(),
            SqlState.AMBIGUOUS_COLUMN,
            "column reference \"%s\" is ambiguous",
            name.text());
      }
      if (!ordinals.add(ordinal)) {
        throw repeated(name.text(), name.offset());
      }
    }
    return List.copyOf(ordinals);
  }

  /// Like [#ordinals] among a query's outputs, of which a file's match in any letter case.
  static List<Integer> outputOrdinals(
      Context context, List<Name> listed, Rows outputs, String owner) {
    List<Name> exact = new ArrayList<>();
    for (Name name : listed) {
      List<Field> found = Scope.matching(context, outputs.fields(), name);
      exact.add(found.size() == 1 ? new Name(found.getFirst().name(), true, name.offset()) : name);
    }
    return ordinals(exact, outputs.names(), owner);
  }

  static SluiceException repeated(String column, int offset) {
    return Errors.at(
        offset, SqlState.DUPLICATE_COLUMN, "column \"%s\" specified more than once", column);
  }
}
