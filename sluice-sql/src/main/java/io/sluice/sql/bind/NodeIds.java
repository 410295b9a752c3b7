package io.sluice.sql.bind;

import io.sluice.data.type.SqlType;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Ids;
import io.sluice.plan.Plan;
import io.sluice.plan.catalog.Distribution;
import io.sluice.plan.catalog.TableDefinition;
import java.util.ArrayList;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.regex.Pattern;

/// The hidden column `xc_node_id` of tables. A scan is bound before the names that read it, so it
/// gets the column whenever any of the statement's text has the word. No `*` includes it.
final class NodeIds {
  static final String NAME = "xc_node_id";

  private static final Pattern MENTION = Pattern.compile(NAME, Pattern.CASE_INSENSITIVE);

  /// Every node has a replicated table's rows. All say so of the first, or their rows would differ.
  private static final Expr FIRST_NODE = new Expr.Literal(SqlType.INTEGER, 1L);

  private final Ids ids;

  /// By the first field of each table.
  private final IdentityHashMap<Field, Field> hidden = new IdentityHashMap<>();

  private boolean isMentioned;

  NodeIds(Ids ids) {
    this.ids = ids;
  }

  /// Takes note of text that is about to be bound, and returns it.
  String notice(String text) {
    isMentioned = isMentioned || MENTION.matcher(text).find();
    return text;
  }

  /// Adds the column to a table under its final name.
  Rows addTo(Rows table) {
    if (!isMentioned
        || !(table.plan() instanceof Plan.Scan scan)
        || !(scan.relation() instanceof TableDefinition definition)
        || definition.columnNames().contains(NAME)) {
      return table;
    }
    Column column = ids.newColumn(NAME, SqlType.INTEGER);
    Field first = table.fields().getFirst();
    hidden.put(first, new Field(first.table(), NAME, column));
    Plan plan;
    if (definition.distribution() instanceof Distribution.Replication) {
      List<Plan.Assignment> values = new ArrayList<>();
      scan.output().forEach(each -> values.add(Plan.Assignment.identity(each)));
      values.add(new Plan.Assignment(column, FIRST_NODE));
      plan = new Plan.Project(scan, List.copyOf(values));
    } else {
      plan = BoundPlans.alsoReading(scan, column, Plan.NODE_ID);
    }
    return new Rows(plan, table.fields(), table.tables());
  }

  /// The column of each of the tables that has it.
  List<Field> of(Collection<List<Field>> tables) {
    return tables.stream()
        .filter(fields -> !fields.isEmpty() && hidden.containsKey(fields.getFirst()))
        .map(fields -> hidden.get(fields.getFirst()))
        .distinct()
        .toList();
  }
}
