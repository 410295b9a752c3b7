package io.sluice.sql.system;

import io.sluice.data.type.TypeOid;
import io.sluice.plan.catalog.Catalog;
import io.sluice.plan.catalog.ColumnDefinition;
import io.sluice.plan.catalog.Definition;
import io.sluice.plan.catalog.Index;
import io.sluice.plan.catalog.NodeShare;
import io.sluice.plan.catalog.Privilege;
import io.sluice.plan.catalog.SequenceDefinition;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.plan.catalog.ViewDefinition;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A table, view, sequence or index, as a row of `pg_class` and of the relations on its kind.
///
/// @param definition for an index, its table
/// @param table the oid of an index's table
record ClassRow(long oid, long namespace, Definition definition, @Nullable Index index, long table)
    implements SystemRow {
  static final long COLUMNAR = 2;
  static final long BTREE = 403;
  private static final int PAGE_BYTES = 8192;

  /// The bits of `indoption` for `DESC` and for `NULLS FIRST`, which that implies.
  private static final int DESCENDING = 3;

  String schema() {
    return definition.schema();
  }

  String name() {
    return index == null ? definition.name() : index.name();
  }

  List<ColumnDefinition> columns() {
    return index == null
        ? definition.columns()
        : ordinals(index).map(definition.columns()::get).toList();
  }

  /// Its sizes tell of its rows, so they are shown only to those who may read these.
  boolean isReadable(Catalog catalog) {
    return catalog.rights().has(Privilege.SELECT, definition.fullName());
  }

  /// An index is stored within its table, and counts there.
  long bytes(Catalog catalog) {
    return index == null && definition instanceof TableDefinition stored
        ? catalog.shares(stored).stream().mapToLong(NodeShare::bytes).sum()
        : 0;
  }

  @Override
  public @Nullable Object get(String column, SystemCatalog system) {
    Catalog catalog = system.catalog();
    return switch (column) {
      case "oid", "indexrelid", "seqrelid" -> oid;
      case "relname", "tablename", "viewname", "sequencename" -> name();
      case "relnamespace" -> namespace;
      case "schemaname" -> schema();
      case "relkind" ->
          index != null
              ? "i"
              : definition instanceof TableDefinition
                  ? "r"
                  : definition instanceof ViewDefinition ? "v" : "S";
      case "relowner" -> RoleRows.ownerOf(catalog, definition.fullName());
      case "tableowner", "viewowner", "sequenceowner" ->
          catalog.access().ownerName(definition.fullName());
      case "relacl" ->
          index != null
              ? null
              : RoleRows.grants(catalog, definition.fullName(), Privilege.of(definition));
      case "relam" -> index != null ? BTREE : definition instanceof TableDefinition ? COLUMNAR : 0;
      case "relpages" -> isReadable(catalog) ? Math.ceilDiv(bytes(catalog), PAGE_BYTES) : 0;
      case "reltuples" ->
          definition instanceof ViewDefinition || !isReadable(catalog)
              ? -1
              : definition instanceof TableDefinition stored ? catalog.rowCount(stored) : 1;
      case "relhasindex", "hasindexes" ->
          index == null
              && definition instanceof TableDefinition stored
              && !stored.indexes().isEmpty();
      case "relchecks" ->
          index == null && definition instanceof TableDefinition stored
              ? stored.checks().size()
              : 0;
      case "relreplident" -> index == null && definition instanceof TableDefinition ? "d" : "n";
      case "relpersistence" -> definition.isTemporary() ? "t" : "p";
      case "relnatts", "indnatts" -> columns().size();
      case "definition" -> DefinitionTexts.ofView(definition);
      default ->
          index != null
              ? ofIndex(column, index)
              : definition instanceof SequenceDefinition sequence
                  ? ofSequence(column, sequence, catalog)
                  : null;
    };
  }

  private @Nullable Object ofIndex(String column, Index key) {
    return switch (column) {
      case "indrelid" -> table;
      case "indnkeyatts" -> key.ordinals().size();
      case "indisunique" -> key.isUnique();
      case "indnullsnotdistinct" -> !key.nullsAreDistinct();
      case "indisprimary" -> key.kind() == Index.Kind.PRIMARY_KEY;
      case "indkey" -> ordinals(key).map(ordinal -> ordinal + 1).toList();
      case "indcollation" ->
          key.ordinals().stream()
              .map(ordinal -> TypeRow.collationOf(definition.columns().get(ordinal).type()))
              .toList();
      case "indclass" -> Collections.nCopies(key.ordinals().size(), 0);
      case "indoption" ->
          key.ordinals().stream()
              .map(ordinal -> key.descending().contains(ordinal) ? DESCENDING : 0)
              .toList();
      default -> null;
    };
  }

  private static @Nullable Object ofSequence(
      String column, SequenceDefinition sequence, Catalog catalog) {
    SequenceDefinition.Rules rules = sequence.rules();
    return switch (column) {
      case "seqtypid", "data_type" -> TypeOid.oidOf(rules.type());
      case "seqstart", "start_value" -> rules.start();
      case "seqincrement", "increment_by" -> rules.increment();
      case "seqmax", "max_value" -> rules.max();
      case "seqmin", "min_value" -> rules.min();
      case "seqcache", "cache_size" -> rules.cache();
      case "seqcycle", "cycle" -> rules.cycles();
      case "last_value" -> {
        SequenceDefinition.Position position = catalog.position(sequence);
        boolean mayRead =
            Stream.of(Privilege.SELECT, Privilege.USAGE)
                .anyMatch(each -> catalog.rights().has(each, sequence.fullName()));
        yield mayRead && position.isCalled() ? position.value() : null;
      }
      default -> null;
    };
  }

  private static Stream<Integer> ordinals(Index index) {
    return Stream.concat(index.ordinals().stream(), index.included().stream());
  }
}
