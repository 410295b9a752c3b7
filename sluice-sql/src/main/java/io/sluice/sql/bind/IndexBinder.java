package io.sluice.sql.bind;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.plan.Statement;
import io.sluice.plan.catalog.CatalogEdit;
import io.sluice.plan.catalog.Definition;
import io.sluice.plan.catalog.Index;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.sql.syntax.Command;
import io.sluice.sql.syntax.Name;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/// Binds `CREATE INDEX` and `DROP INDEX`.
final class IndexBinder {
  private static final Set<String> OTHER_METHODS = Set.of("brin", "gin", "gist", "spgist");

  private final Context context;
  private final RelationNames names;

  IndexBinder(Context context) {
    this.context = context;
    names = new RelationNames(context.catalog);
  }

  Statement create(Command.CreateIndex create) {
    String tag = "CREATE INDEX";
    int offset = create.table().getFirst().offset();
    Definition table = names.findToChange(create.table(), "relation", false).orElseThrow();
    Permissions.of(context.catalog).requireOwner(table, offset);
    RelationNames.requireKind(table, "table", offset);
    checkMethod(create);
    TableRewrite rewrite = new TableRewrite(context, (TableDefinition) table, offset);
    TableDraft draft = rewrite.draft();
    Index index =
        new Index(
            "",
            create.columns().stream()
                .map(column -> draft.ordinal(column.name()))
                .distinct()
                .toList(),
            create.isUnique() ? Index.Kind.UNIQUE : Index.Kind.PLAIN,
            create.nullsAreDistinct(),
            create.columns().stream()
                .filter(Command.IndexColumn::isDescending)
                .map(column -> draft.ordinal(column.name()))
                .distinct()
                .toList(),
            create.included().stream().map(draft::ordinal).toList());
    Name name = create.name();
    if (name != null && create.ifNotExists() && draft.namesRelation(name.text())) {
      RelationNames.skip(
          context.catalog, RelationNames.taken(name.text(), offset).report().message());
      return new Statement.Define(tag, List.of());
    }
    new ConstraintBinder(context, draft).add(index, name, offset);
    return rewrite.finish(tag);
  }

  Statement drop(Command.Drop drop) {
    Map<TableDefinition, List<Index>> kept = new LinkedHashMap<>();
    for (List<Name> name : drop.names()) {
      String text = name.getLast().text();
      int offset = name.getFirst().offset();
      TableDefinition table = names.findByIndex(name).orElse(null);
      if (table == null) {
        refuseOther(name, drop.ifExists());
        continue;
      }
      Permissions.of(context.catalog).requireMayDrop(table, "index " + text, offset);
      Index index = table.index(text).orElseThrow();
      if (index.isConstraint()) {
        throw Errors.at(
                offset,
                SqlState.DEPENDENT_OBJECTS_STILL_EXIST,
                "cannot drop index \"%s\" because its constraint on table \"%s\" requires it",
                text,
                table.name())
            .hint("Use ALTER TABLE ... DROP CONSTRAINT.");
      }
      kept.computeIfAbsent(table, _ -> new ArrayList<>(table.indexes())).remove(index);
    }
    List<CatalogEdit> edits = new ArrayList<>();
    kept.forEach(
        (table, indexes) -> edits.add(new CatalogEdit.Redefine(table, table.withIndexes(indexes))));
    return new Statement.Define("DROP INDEX", edits);
  }

  private void refuseOther(List<Name> name, boolean ifExists) {
    String text = name.getLast().text();
    int offset = name.getFirst().offset();
    if (names.find(name).isPresent()) {
      throw Errors.at(offset, SqlState.WRONG_OBJECT_TYPE, "\"%s\" is not an index", text);
    }
    SluiceException missing =
        Errors.at(offset, SqlState.UNDEFINED_OBJECT, "index \"%s\" does not exist", text);
    if (!ifExists) {
      Optional.ofNullable(names.writtenSchema(name))
          .ifPresent(schema -> names.requireSchema(schema, offset));
      throw missing;
    }
    RelationNames.skip(context.catalog, missing.report().message());
  }

  /// The one kind of index does what `btree` and `hash` do.
  private static void checkMethod(Command.CreateIndex create) {
    Name method = create.method();
    if (method == null
        || method.text().equals("btree")
        || method.text().equals("hash") && !create.isUnique()) {
      return;
    }
    throw OTHER_METHODS.contains(method.text()) || method.text().equals("hash")
        ? Errors.unsupported(
                method.offset(),
                (create.isUnique() ? "a unique index" : "an index") + " USING " + method.text())
            .hint("Use btree, which is the default.")
        : Errors.at(
            method.offset(),
            SqlState.UNDEFINED_OBJECT,
            "access method \"%s\" does not exist",
            method.text());
  }
}
