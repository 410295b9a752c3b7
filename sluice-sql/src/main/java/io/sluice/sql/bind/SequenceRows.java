package io.sluice.sql.bind;

import io.sluice.plan.Quoting;
import io.sluice.plan.catalog.Catalog;
import io.sluice.plan.catalog.ColumnDefinition;
import io.sluice.plan.catalog.RelationName;
import io.sluice.plan.catalog.SequenceDefinition;
import io.sluice.plan.catalog.ViewDefinition;
import io.sluice.sql.syntax.Name;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/// What `information_schema` says of sequences, and of the columns that use them.
final class SequenceRows {
  private SequenceRows() {}

  /// Those of identity columns are left out, as in PostgreSQL.
  static Stream<Map<String, Object>> sequences(Catalog catalog) {
    return InformationSchema.visible(catalog, SequenceDefinition.class)
        .filter(sequence -> !SequenceBinder.isIdentity(catalog, sequence))
        .map(
            sequence -> {
              Map<String, Object> row =
                  new HashMap<>(
                      Map.of(
                          "sequence_catalog",
                          catalog.database(),
                          "sequence_schema",
                          sequence.schema(),
                          "sequence_name",
                          sequence.name()));
              InformationSchema.describe(sequence.rules().type(), row);
              describe(
                  sequence.rules(),
                  List.of(
                      "start_value", "increment", "maximum_value", "minimum_value", "cycle_option"),
                  row);
              return row;
            });
  }

  /// Adds the column's default, or else its identity.
  static void describeDefault(Catalog catalog, ColumnDefinition column, Map<String, Object> row) {
    String text = column.defaultValue();
    if (column.identity() != null) {
      row.put("is_identity", InformationSchema.yesOrNo(true));
      row.put("identity_generation", column.identity().name().replace('_', ' '));
      describe(
          SequenceBinder.ofIdentity(catalog, column).rules(),
          List.of(
              "identity_start",
              "identity_increment",
              "identity_maximum",
              "identity_minimum",
              "identity_cycle"),
          row);
    } else if (text != null) {
      row.put("column_default", withCurrentName(catalog, text, column.defaultSources()));
    }
  }

  /// A default that only takes a sequence's next value is shown in PostgreSQL's form, which tools
  /// look for, and with the name that the sequence has now.
  private static String withCurrentName(
      Catalog catalog, String text, List<ViewDefinition.Source> sources) {
    if (sources.size() != 1
        || sources.getFirst().current().isFunction()
        || !text.matches("(?i)nextval\\('([^']|'')*+'(::regclass)?\\)")) {
      return text;
    }
    RelationName name = sources.getFirst().current();
    boolean isOnPath =
        new RelationNames(catalog)
            .find(List.of(new Name(name.name(), true, 0)))
            .filter(found -> found.fullName().equals(name))
            .isPresent();
    return "nextval(%s::regclass)"
        .formatted(
            Quoting.literal(
                (isOnPath ? "" : Quoting.name(name.schema()) + ".") + Quoting.name(name.name())));
  }

  private static void describe(
      SequenceDefinition.Rules rules, List<String> columns, Map<String, Object> row) {
    List<Object> values =
        List.of(
            rules.start(),
            rules.increment(),
            rules.max(),
            rules.min(),
            InformationSchema.yesOrNo(rules.cycles()));
    for (int i = 0; i < columns.size(); i++) {
      row.put(columns.get(i), values.get(i).toString());
    }
  }
}
