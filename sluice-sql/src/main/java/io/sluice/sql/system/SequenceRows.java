package io.sluice.sql.system;

import io.sluice.plan.catalog.Catalog;
import io.sluice.plan.catalog.ColumnDefinition;
import io.sluice.plan.catalog.SequenceDefinition;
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
        .filter(sequence -> !sequence.isIdentity(catalog))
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

  static void describeIdentity(Catalog catalog, ColumnDefinition column, Map<String, Object> row) {
    if (column.identity() != null) {
      row.put("identity_generation", column.identity().name().replace('_', ' '));
      describe(
          SequenceDefinition.ofIdentity(catalog, column).rules(),
          List.of(
              "identity_start",
              "identity_increment",
              "identity_maximum",
              "identity_minimum",
              "identity_cycle"),
          row);
    }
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
