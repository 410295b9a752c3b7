package io.sluice.sql.bind;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.sql.syntax.Name;
import io.sluice.sql.type.Spelling;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// Resolves a parenthesized list of column names.
final class ColumnLists {
  private ColumnLists() {}

  /// Each name's index among the columns. No column may be listed twice.
  static List<Integer> ordinals(List<Name> listed, List<String> columns, String owner) {
    Set<Integer> ordinals = new LinkedHashSet<>();
    Map<String, List<Integer>> byName = indexesByName(columns);
    for (Name name : listed) {
      List<Integer> found = byName.get(name.text());
      if (found == null) {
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
      if (found.size() > 1) {
        throw Errors.at(
            name.offset(),
            SqlState.AMBIGUOUS_COLUMN,
            "column reference \"%s\" is ambiguous",
            name.text());
      }
      if (!ordinals.add(found.getFirst())) {
        throw repeated(name.text(), name.offset());
      }
    }
    return List.copyOf(ordinals);
  }

  /// Like [#ordinals] among a query's outputs, of which a file's match in any letter case.
  static List<Integer> outputOrdinals(
      Context context, List<Name> listed, Rows outputs, String owner) {
    List<Name> exact = new ArrayList<>();
    FieldIndex fields = new FieldIndex(context, outputs.fields());
    for (Name name : listed) {
      List<Field> found = fields.matching(name);
      exact.add(found.size() == 1 ? new Name(found.getFirst().name(), true, name.offset()) : name);
    }
    return ordinals(exact, outputs.names(), owner);
  }

  static Map<String, List<Integer>> indexesByName(List<String> names) {
    return IntStream.range(0, names.size()).boxed().collect(Collectors.groupingBy(names::get));
  }

  static SluiceException repeated(String column, int offset) {
    return Errors.at(
        offset, SqlState.DUPLICATE_COLUMN, "column \"%s\" specified more than once", column);
  }
}
