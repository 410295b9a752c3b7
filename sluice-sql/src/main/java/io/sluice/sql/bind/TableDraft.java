package io.sluice.sql.bind;

import io.sluice.plan.catalog.Catalog;
import io.sluice.plan.catalog.CatalogEdit;
import io.sluice.plan.catalog.Check;
import io.sluice.plan.catalog.ColumnDefinition;
import io.sluice.plan.catalog.Index;
import io.sluice.plan.catalog.RelationName;
import io.sluice.plan.catalog.SequenceDefinition;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.sql.syntax.Name;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/// A table as one statement makes or changes it, with the sequences that it owns.
final class TableDraft {
  private final int offset;
  private final List<SequenceDefinition> earlierSequences;
  private final List<SequenceDefinition> sequences;

  /// The conditions, by name, that rows which are there already have yet to pass.
  private final Set<String> unprovenChecks = new HashSet<>();

  private TableDefinition table;
  private final Catalog catalog;

  /// @param table one without columns is new
  TableDraft(Context context, TableDefinition table, int offset) {
    catalog = context.catalog;
    this.table = table;
    this.offset = offset;
    earlierSequences =
        table.columns().isEmpty()
            ? List.of()
            : new RelationNames(context.catalog).sequencesOf(table);
    sequences = new ArrayList<>(earlierSequences);
  }

  TableDefinition table() {
    return table;
  }

  /// Where the statement names the table.
  int offset() {
    return offset;
  }

  void change(UnaryOperator<TableDefinition> change) {
    table = change.apply(table);
  }

  int ordinal(Name column) {
    return ColumnLists.ordinals(
            List.of(column), table.columnNames(), "relation \"" + table.name() + "\"")
        .getFirst();
  }

  ColumnDefinition column(int ordinal) {
    return table.columns().get(ordinal);
  }

  void change(int ordinal, UnaryOperator<ColumnDefinition> change) {
    List<ColumnDefinition> columns = new ArrayList<>(table.columns());
    columns.set(ordinal, change.apply(columns.get(ordinal)));
    table = table.withColumns(columns);
  }

  /// Returns its ordinal.
  int add(ColumnDefinition column, int columnOffset) {
    if (table.columnNames().contains(column.name())) {
      throw ColumnLists.repeated(column.name(), columnOffset);
    }
    table = table.withColumns(appended(table.columns(), column));
    DefinitionBinder.checkWidth(table.columns(), offset);
    return table.columns().size() - 1;
  }

  void add(Index index) {
    table = table.withIndexes(appended(table.indexes(), index));
  }

  void add(Check check) {
    table = table.withChecks(appended(table.checks(), check));
    doubt(check);
  }

  void doubt(Check check) {
    unprovenChecks.add(check.name());
  }

  List<Check> unprovenChecks() {
    return table.checks().stream().filter(check -> unprovenChecks.contains(check.name())).toList();
  }

  /// With the indexes and checks that use it, and its sequences.
  void dropColumn(int ordinal) {
    sequences.removeAll(sequencesOf(ordinal));
    UnaryOperator<Integer> moved = each -> each == ordinal ? -1 : each < ordinal ? each : each - 1;
    List<ColumnDefinition> columns = new ArrayList<>(table.columns());
    columns.remove(ordinal);
    table =
        table
            .withColumns(columns)
            .withDistribution(table.distribution().mapOrdinals(moved::apply))
            .withIndexes(
                table.indexes().stream()
                    .filter(index -> !index.uses(ordinal))
                    .map(index -> index.mapOrdinals(moved))
                    .toList())
            .withChecks(
                table.checks().stream()
                    .filter(check -> !check.ordinals().contains(ordinal))
                    .map(check -> check.mapOrdinals(moved))
                    .toList());
  }

  List<SequenceDefinition> sequencesOf(int ordinal) {
    Optional<String> column = Optional.of(column(ordinal).name());
    return sequences.stream().filter(sequence -> sequence.ownerColumn().equals(column)).toList();
  }

  /// Adds the sequence, or replaces the one with its id.
  void put(SequenceDefinition sequence) {
    remove(sequence);
    sequences.add(sequence);
  }

  void remove(SequenceDefinition sequence) {
    sequences.removeIf(each -> each.id() == sequence.id());
  }

  List<SequenceDefinition> droppedSequences() {
    return earlierSequences.stream()
        .filter(earlier -> versionOf(earlier, sequences).isEmpty())
        .toList();
  }

  /// For those that are new or have changed.
  List<CatalogEdit> sequenceEdits() {
    return sequences.stream()
        .filter(sequence -> !earlierSequences.contains(sequence))
        .map(
            sequence ->
                versionOf(sequence, earlierSequences)
                    .<CatalogEdit>map(before -> new CatalogEdit.Redefine(before, sequence))
                    .orElse(new CatalogEdit.Create(sequence)))
        .toList();
  }

  /// Whether a table, view, sequence or index of the schema has the name.
  boolean namesRelation(String name) {
    return name.equals(table.name())
        || table.index(name).isPresent()
        || sequences.stream().anyMatch(sequence -> sequence.name().equals(name))
        || catalog
            .relation(new RelationName(table.schema(), name))
            .filter(
                other ->
                    !(other instanceof SequenceDefinition sequence
                        && sequence.isOwnedBy(table.fullName())))
            .isPresent()
        || othersWithPart(name).anyMatch(other -> other.index(name).isPresent());
  }

  /// Whether a constraint of any table in the schema has the name.
  boolean namesConstraint(String name) {
    return table.constraintNames().contains(name)
        || othersWithPart(name).anyMatch(other -> other.constraintNames().contains(name));
  }

  /// What the catalog has under this table's name is replaced by the draft.
  private Stream<TableDefinition> othersWithPart(String name) {
    return catalog.tablesWithPart(new RelationName(table.schema(), name)).stream()
        .filter(other -> !other.name().equals(table.name()));
  }

  private static Optional<SequenceDefinition> versionOf(
      SequenceDefinition sequence, List<SequenceDefinition> among) {
    return among.stream().filter(each -> each.id() == sequence.id()).findFirst();
  }

  private static <T> List<T> appended(List<T> list, T last) {
    return Stream.concat(list.stream(), Stream.of(last)).toList();
  }
}
