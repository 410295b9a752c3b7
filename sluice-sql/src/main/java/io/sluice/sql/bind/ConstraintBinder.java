package io.sluice.sql.bind;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.plan.catalog.Check;
import io.sluice.plan.catalog.ColumnDefinition;
import io.sluice.plan.catalog.Index;
import io.sluice.plan.catalog.Privilege;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.sql.syntax.Constraint;
import io.sluice.sql.syntax.Name;
import io.sluice.sql.type.Comparisons;
import io.sluice.sql.type.Spelling;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Adds, renames and drops the constraints and indexes of one table.
final class ConstraintBinder {
  private static final int MAX_INDEX_COLUMNS = 32;

  private final Context context;
  private final TableDraft draft;

  ConstraintBinder(Context context, TableDraft draft) {
    this.context = context;
    this.draft = draft;
  }

  /// As in PostgreSQL the primary key comes first among keys, and one that repeats another can only
  /// give it a name.
  void addAll(List<Constraint> written) {
    List<Constraint.Key> keys = new ArrayList<>();
    for (Constraint constraint : written) {
      switch (constraint) {
        case Constraint.Key key -> keys.add(key.isPrimary() ? 0 : keys.size(), key);
        case Constraint.KeyOfIndex key -> adopt(key);
        case Constraint.NotNull notNull ->
            requireValue(draft.ordinal(notNull.column()), notNull.name());
        case Constraint.Check check -> add(check);
      }
    }
    Map<Index, List<Constraint.Key>> alike = new LinkedHashMap<>();
    for (Constraint.Key key : keys) {
      List<Constraint.Key> same = alike.computeIfAbsent(index(key), _ -> new ArrayList<>());
      if (key.isPrimary() && !same.isEmpty()) {
        throw secondPrimaryKey(key.offset());
      }
      same.add(key);
    }
    alike.forEach(
        (index, same) ->
            add(
                same.getFirst().isPrimary() ? index.withKind(Index.Kind.PRIMARY_KEY) : index,
                same.stream()
                    .filter(key -> key.name() != null)
                    .findFirst()
                    .map(Constraint::name)
                    .orElse(null),
                same.getFirst().offset()));
  }

  /// The index's own name is ignored.
  void add(Index index, @Nullable Name name, int offset) {
    Permissions.of(context.catalog)
        .requireOnSchema(draft.table().schema(), Privilege.CREATE, offset);
    List<Integer> all =
        Stream.concat(index.ordinals().stream(), index.included().stream()).toList();
    if (all.size() > MAX_INDEX_COLUMNS) {
      throw Errors.at(
          offset,
          SqlState.TOO_MANY_COLUMNS,
          "cannot use more than %s columns in an index",
          MAX_INDEX_COLUMNS);
    }
    index.ordinals().forEach(ordinal -> requireIndexable(draft.column(ordinal).type(), offset));
    if (index.kind() == Index.Kind.PRIMARY_KEY) {
      preparePrimaryKey(index, offset);
    }
    if (name != null) {
      requireFree(name, index);
      draft.add(index.withName(name.text()));
      return;
    }
    List<String> columns = all.stream().map(ordinal -> draft.column(ordinal).name()).toList();
    draft.add(
        index.withName(
            GeneratedNames.choose(
                draft.table().name(),
                index.kind() == Index.Kind.PRIMARY_KEY ? List.of() : columns,
                switch (index.kind()) {
                  case PRIMARY_KEY -> "pkey";
                  case UNIQUE_CONSTRAINT -> "key";
                  case UNIQUE, PLAIN -> "idx";
                },
                each ->
                    draft.namesRelation(each)
                        || index.isConstraint() && draft.namesConstraint(each))));
  }

  /// Makes the column `NOT NULL`, unless it is.
  void requireValue(int ordinal, @Nullable Name name) {
    ColumnDefinition column = draft.column(ordinal);
    if (name != null && !name.text().equals(column.notNullName())) {
      if (column.notNull()) {
        throw Errors.at(
            name.offset(),
            SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE,
            "column \"%s\" already has the not-null constraint \"%s\"",
            column.name(),
            String.valueOf(column.notNullName()));
      }
      requireFree(name);
    }
    if (!column.notNull()) {
      String chosen = name == null ? generated(List.of(ordinal), "not_null") : name.text();
      draft.change(ordinal, each -> each.withNotNull(chosen));
    }
  }

  void allowNull(int ordinal, int offset) {
    ColumnDefinition column = draft.column(ordinal);
    if (column.identity() != null) {
      throw IdentityBinder.isIdentity(column, draft.table(), SqlState.SYNTAX_ERROR, offset);
    }
    if (draft.table().primaryKey().filter(key -> key.ordinals().contains(ordinal)).isPresent()) {
      throw Errors.at(
          offset,
          SqlState.INVALID_TABLE_DEFINITION,
          "column \"%s\" is in a primary key",
          column.name());
    }
    draft.change(ordinal, each -> each.withNotNull(null));
  }

  void drop(Name name, boolean ifExists) {
    TableDefinition table = draft.table();
    if (ifExists && !table.constraintNames().contains(name.text())) {
      RelationNames.skip(context.catalog, missing(name).report().message());
      return;
    }
    requireExists(name);
    int ordinal = notNullColumn(name);
    if (ordinal >= 0) {
      if (draft.column(ordinal).identity() != null) {
        throw IdentityBinder.isIdentity(
            draft.column(ordinal), table, SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE, name.offset());
      }
      allowNull(ordinal, name.offset());
    }
    draft.change(
        each ->
            each.withIndexes(
                    table.indexes().stream()
                        .filter(index -> !index.isConstraint() || !index.name().equals(name.text()))
                        .toList())
                .withChecks(
                    table.checks().stream()
                        .filter(check -> !check.name().equals(name.text()))
                        .toList()));
  }

  void rename(Name name, Name newName) {
    requireExists(name);
    if (draft.table().index(name.text()).filter(Index::isConstraint).isPresent()) {
      renameIndex(name.text(), newName);
      return;
    }
    requireFree(newName);
    int ordinal = notNullColumn(name);
    if (ordinal >= 0) {
      draft.change(ordinal, column -> column.withNotNull(newName.text()));
    }
    draft.change(
        table ->
            table.withChecks(
                table.checks().stream()
                    .map(
                        check ->
                            check.name().equals(name.text())
                                ? check.withName(newName.text())
                                : check)
                    .toList()));
  }

  void renameIndex(String name, Name newName) {
    Index index = draft.table().index(name).orElseThrow();
    requireFree(newName, index);
    replace(index, index.withName(newName.text()));
  }

  void requireExists(Name name) {
    if (!draft.table().constraintNames().contains(name.text())) {
      throw missing(name);
    }
  }

  void requireFree(Name name) {
    if (draft.table().constraintNames().contains(name.text())) {
      throw Errors.at(
          name.offset(),
          SqlState.DUPLICATE_OBJECT,
          "constraint \"%s\" for relation \"%s\" already exists",
          name.text(),
          draft.table().name());
    }
  }

  static void requireIndexable(SqlType type, int offset) {
    if (type.kind() == TypeKind.JSON) {
      throw Errors.at(
              offset,
              SqlState.UNDEFINED_OBJECT,
              "data type json has no default operator class for access method \"btree\"")
          .hint("Use jsonb.");
    }
    Comparisons.requireOrder(type, offset);
  }

  private void requireFree(Name name, Index index) {
    if (draft.namesRelation(name.text())) {
      throw RelationNames.taken(name.text(), name.offset());
    }
    if (index.isConstraint()) {
      requireFree(name);
    }
  }

  private void add(Constraint.Check written) {
    Check check = new CheckBinder(context).define(written, draft.table());
    Name name = written.name();
    if (name != null) {
      requireFree(name);
    }
    List<Integer> ordinals = check.ordinals().stream().distinct().toList();
    draft.add(
        check.withName(
            name == null
                ? generated(ordinals.size() == 1 ? ordinals : List.of(), "check")
                : name.text()));
  }

  private Index index(Constraint.Key key) {
    List<Integer> ordinals =
        ColumnLists.ordinals(
            key.columns(),
            draft.table().columnNames(),
            "relation \"" + draft.table().name() + "\"");
    return new Index(
        "",
        ordinals,
        Index.Kind.UNIQUE_CONSTRAINT,
        key.nullsAreDistinct(),
        List.of(),
        key.included().stream().map(draft::ordinal).toList());
  }

  /// Makes a constraint of a unique index.
  private void adopt(Constraint.KeyOfIndex key) {
    String text = key.index().text();
    int offset = key.offset();
    Index index =
        draft
            .table()
            .index(text)
            .orElseThrow(
                () ->
                    Errors.at(
                        offset,
                        SqlState.UNDEFINED_OBJECT,
                        "table \"%s\" has no index \"%s\"",
                        draft.table().name(),
                        text));
    if (index.isConstraint()) {
      throw Errors.at(
          offset,
          SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE,
          "index \"%s\" is already associated with a constraint",
          text);
    }
    if (!index.isUnique() || !index.descending().isEmpty()) {
      throw Errors.at(
          offset,
          SqlState.WRONG_OBJECT_TYPE,
          "\"%s\" is not a unique index in ascending order",
          text);
    }
    Name name = Objects.requireNonNullElse(key.name(), key.index());
    requireFree(name);
    if (key.isPrimary()) {
      preparePrimaryKey(index, offset);
    }
    replace(
        index,
        index.withKind(key.isPrimary() ? Index.Kind.PRIMARY_KEY : Index.Kind.UNIQUE_CONSTRAINT));
    if (!name.text().equals(text)) {
      renameIndex(text, name);
    }
  }

  private void preparePrimaryKey(Index index, int offset) {
    if (draft.table().primaryKey().isPresent()) {
      throw secondPrimaryKey(offset);
    }
    index.ordinals().forEach(ordinal -> requireValue(ordinal, null));
  }

  private void replace(Index before, Index after) {
    draft.change(
        table ->
            table.withIndexes(
                table.indexes().stream().map(each -> each.equals(before) ? after : each).toList()));
  }

  private String generated(List<Integer> ordinals, String label) {
    return GeneratedNames.choose(
        draft.table().name(),
        ordinals.stream().map(ordinal -> draft.column(ordinal).name()).toList(),
        label,
        draft::namesConstraint);
  }

  /// -1 if the constraint is of another kind.
  private int notNullColumn(Name constraint) {
    return draft.table().columns().stream()
        .map(ColumnDefinition::notNullName)
        .toList()
        .indexOf(constraint.text());
  }

  private SluiceException secondPrimaryKey(int offset) {
    return Errors.at(
        offset,
        SqlState.INVALID_TABLE_DEFINITION,
        "multiple primary keys for table \"%s\" are not allowed",
        draft.table().name());
  }

  private SluiceException missing(Name name) {
    return Spelling.suggest(
        Errors.at(
            name.offset(),
            SqlState.UNDEFINED_OBJECT,
            "constraint \"%s\" of relation \"%s\" does not exist",
            name.text(),
            draft.table().name()),
        name.text(),
        draft.table().constraintNames());
  }
}
