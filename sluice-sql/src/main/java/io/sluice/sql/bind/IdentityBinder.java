package io.sluice.sql.bind;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import io.sluice.plan.Quoting;
import io.sluice.plan.catalog.ColumnDefinition;
import io.sluice.plan.catalog.RelationName;
import io.sluice.plan.catalog.SequenceDefinition;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.sql.syntax.Alteration;
import io.sluice.sql.syntax.Command;
import io.sluice.sql.syntax.Name;
import io.sluice.sql.syntax.SequenceOption;
import io.sluice.sql.syntax.TypeName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Gives the serial and identity columns of one table their sequences, and changes them.
final class IdentityBinder {
  private final Context context;
  private final TableDraft draft;

  IdentityBinder(Context context, TableDraft draft) {
    this.context = context;
    this.draft = draft;
  }

  /// Null unless the name is that of a serial type.
  static @Nullable SqlType serialType(TypeName written) {
    SqlType type =
        switch (written.name()) {
          case "smallserial", "serial2" -> SqlType.SMALLINT;
          case "serial", "serial4" -> SqlType.INTEGER;
          case "bigserial", "serial8" -> SqlType.BIGINT;
          default -> null;
        };
    if (type != null && written.isArray()) {
      throw Errors.unsupported(written.offset(), "an array of serial");
    }
    if (type != null && !written.modifiers().isEmpty()) {
      throw Errors.at(
          written.offset(),
          SqlState.SYNTAX_ERROR,
          "type modifier is not allowed for type \"%s\"",
          written.name());
    }
    return type;
  }

  static SluiceException isIdentity(
      ColumnDefinition column, TableDefinition table, SqlState state, int offset) {
    return Errors.at(
        offset,
        state,
        "column \"%s\" of relation \"%s\" is an identity column",
        column.name(),
        table.name());
  }

  /// @param identity null for a serial column
  void add(int ordinal, Command.@Nullable Identity identity, int offset) {
    SequenceOptions options =
        new SequenceOptions(identity == null ? List.of() : identity.options(), offset);
    options.refuse(SequenceOption.As.class, "AS");
    SequenceDefinition.Rules rules = options.newRules(draft.column(ordinal).type());
    String name =
        options
            .get(SequenceOption.Named.class)
            .map(named -> requireFree(named.name()))
            .orElseGet(() -> generatedName(ordinal));
    own(
        ordinal,
        name,
        rules,
        options.restart(rules).orElse(rules.start()),
        identity == null ? null : identity.kind());
  }

  /// Gives the column a sequence like that of another table's identity column.
  void copy(int ordinal, ColumnDefinition source) {
    SequenceDefinition.Rules rules = SequenceDefinition.ofIdentity(context.catalog, source).rules();
    own(ordinal, generatedName(ordinal), rules, rules.start(), source.identity());
  }

  void addToExisting(Name name, Command.Identity identity) {
    int ordinal = draft.ordinal(name);
    ColumnDefinition column = draft.column(ordinal);
    var _ = new SequenceOptions(identity.options(), name.offset()).newRules(column.type());
    if (!column.notNull()) {
      throw unready(name, "must be declared NOT NULL before identity can be added");
    }
    if (column.defaultValue() != null) {
      throw unready(
          name,
          column.identity() == null
              ? "already has a default value"
              : "is already an identity column");
    }
    add(ordinal, identity, name.offset());
  }

  void alter(Alteration.SetIdentity set) {
    int ordinal = draft.ordinal(set.column());
    if (draft.column(ordinal).identity() == null) {
      throw unready(set.column(), "is not an identity column");
    }
    if (set.kind() != null) {
      draft.change(ordinal, column -> column.withIdentity(set.kind()));
    }
    alter(ordinal, set.options(), set.column().offset());
  }

  void retype(int ordinal, TypeName type) {
    alter(ordinal, List.of(new SequenceOption.As(type, type.offset())), type.offset());
  }

  void drop(Name name, boolean ifExists) {
    int ordinal = draft.ordinal(name);
    if (draft.column(ordinal).identity() == null) {
      SluiceException error = unready(name, "is not an identity column");
      if (!ifExists) {
        throw error;
      }
      RelationNames.skip(context.catalog, error.report().message());
      return;
    }
    draft.remove(sequence(ordinal));
    draft.change(ordinal, column -> column.withIdentity(null).withDefault(null));
  }

  private void alter(int ordinal, List<SequenceOption> options, int offset) {
    draft.put(
        new SequenceBinder(context)
            .altered(sequence(ordinal), new SequenceOptions(options, offset)));
  }

  private SequenceDefinition sequence(int ordinal) {
    RelationName name = draft.column(ordinal).defaultSources().getFirst().current();
    return draft.sequencesOf(ordinal).stream()
        .filter(each -> each.fullName().equals(name))
        .findFirst()
        .orElseThrow();
  }

  private void own(
      int ordinal,
      String name,
      SequenceDefinition.Rules rules,
      long first,
      ColumnDefinition.@Nullable Identity identity) {
    TableDefinition table = draft.table();
    SequenceDefinition sequence =
        new SequenceBinder(context)
            .define(new RelationName(table.schema(), name), rules, first)
            .withOwner(SequenceBinder.owner(table, draft.column(ordinal).name()));
    draft.put(sequence);
    String call = "nextval(" + Quoting.literal(Quoting.name(name)) + "::regclass)";
    draft.change(
        ordinal,
        column ->
            column
                .withDefault(call, List.of(Views.sourceOf(List.of(name), sequence)))
                .withIdentity(identity));
  }

  private String generatedName(int ordinal) {
    return GeneratedNames.choose(
        draft.table().name(), List.of(draft.column(ordinal).name()), "seq", draft::namesRelation);
  }

  private String requireFree(List<Name> name) {
    int offset = name.getFirst().offset();
    String schema = new RelationNames(context.catalog).writtenSchema(name);
    if (schema != null && !schema.equals(draft.table().schema())) {
      throw SequenceBinder.inOtherSchema(offset);
    }
    if (draft.namesRelation(name.getLast().text())) {
      throw RelationNames.taken(name.getLast().text(), offset);
    }
    return name.getLast().text();
  }

  private SluiceException unready(Name column, String problem) {
    return Errors.at(
        column.offset(),
        SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE,
        "column \"%s\" of relation \"%s\" %s",
        column.text(),
        draft.table().name(),
        problem);
  }
}
