package io.sluice.sql.bind;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import io.sluice.plan.catalog.Check;
import io.sluice.plan.catalog.ColumnDefinition;
import io.sluice.plan.catalog.Definition;
import io.sluice.plan.catalog.Privilege;
import io.sluice.plan.catalog.SequenceDefinition;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.sql.syntax.Command;
import io.sluice.sql.syntax.Constraint;
import io.sluice.sql.syntax.Name;
import io.sluice.sql.type.TypeNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/// Binds what stands between the parentheses of `CREATE TABLE`, and a column that is added later.
final class TableElements {
  private final Context context;
  private final TableDraft draft;
  private final ConstraintBinder constraints;
  private final IdentityBinder identities;

  TableElements(Context context, TableDraft draft) {
    this.context = context;
    this.draft = draft;
    constraints = new ConstraintBinder(context, draft);
    identities = new IdentityBinder(context, draft);
  }

  /// Constraints come last, since they may name any column.
  void addAll(List<Command.TableElement> elements) {
    List<Constraint> written = new ArrayList<>();
    List<Runnable> copies = new ArrayList<>();
    for (Command.TableElement element : elements) {
      switch (element) {
        case Command.ColumnSpec spec -> {
          add(spec);
          written.addAll(spec.constraints());
        }
        case Command.Like like -> {
          Definition source = source(like);
          int first = draft.table().columns().size();
          source.columns().forEach(column -> copy(column, like));
          if (source instanceof TableDefinition table) {
            if (copies.isEmpty()) {
              draft.change(
                  each ->
                      each.withDistribution(
                          table.distribution().mapOrdinals(ordinal -> first + ordinal)));
            }
            copies.add(() -> copyConstraints(table, first, like));
          }
        }
        case Constraint.KeyOfIndex key ->
            throw Errors.at(
                key.offset(),
                SqlState.FEATURE_NOT_SUPPORTED,
                "cannot use an existing index in CREATE TABLE");
        case Constraint constraint -> written.add(constraint);
      }
    }
    constraints.addAll(written);
    copies.forEach(Runnable::run);
  }

  /// Without its constraints. Returns its ordinal.
  int add(Command.ColumnSpec spec) {
    Name name = spec.name();
    SqlType serial = IdentityBinder.serialType(spec.type());
    boolean isNumbered = serial != null || spec.identity() != null;
    if (Stream.of(serial, spec.identity(), spec.defaultValue()).filter(Objects::nonNull).count()
        > 1) {
      throw conflict("multiple default values specified", name);
    }
    if (isNumbered && spec.isNullable()) {
      throw conflict("conflicting NULL/NOT NULL declarations", name);
    }
    ColumnDefinition column =
        new ColumnDefinition(
            name.text(), serial == null ? TypeNames.resolve(spec.type()) : serial, false);
    int ordinal =
        draft.add(new ColumnSpecs(context).withDefault(column, spec.defaultValue()), name.offset());
    if (isNumbered) {
      constraints.requireValue(
          ordinal,
          spec.constraints().stream()
              .filter(each -> each instanceof Constraint.NotNull && each.name() != null)
              .findFirst()
              .map(Constraint::name)
              .orElse(null));
      identities.add(ordinal, spec.identity(), name.offset());
    }
    return ordinal;
  }

  private SluiceException conflict(String problem, Name column) {
    return Errors.at(
        column.offset(),
        SqlState.SYNTAX_ERROR,
        "%s for column \"%s\" of table \"%s\"",
        problem,
        column.text(),
        draft.table().name());
  }

  private Definition source(Command.Like like) {
    RelationNames names = new RelationNames(context.catalog);
    Definition source =
        names.find(like.source()).orElseThrow(() -> names.missing(like.source(), List.of()));
    if (source instanceof SequenceDefinition) {
      RelationNames.requireKind(source, "table", like.source().getFirst().offset());
    }
    Permissions.of(context.catalog)
        .require(source, like.source().getFirst().offset(), Privilege.SELECT);
    return source;
  }

  private void copy(ColumnDefinition column, Command.Like like) {
    int offset = like.source().getFirst().offset();
    boolean keepsDefault =
        column.identity() == null && like.included().contains(Command.Part.DEFAULTS);
    int ordinal =
        draft.add(
            (keepsDefault ? column : column.withDefault(null)).withIdentity(null).withNotNull(null),
            offset);
    String notNullName = column.notNullName();
    if (notNullName != null) {
      constraints.requireValue(ordinal, new Name(notNullName, true, offset));
    }
    if (column.identity() != null && like.included().contains(Command.Part.IDENTITY)) {
      identities.copy(ordinal, column);
    }
  }

  /// @param first the ordinal that the source's first column has got
  private void copyConstraints(TableDefinition source, int first, Command.Like like) {
    int offset = like.source().getFirst().offset();
    UnaryOperator<Integer> moved = ordinal -> first + ordinal;
    if (like.included().contains(Command.Part.CONSTRAINTS)) {
      for (Check check : source.checks()) {
        constraints.requireFree(new Name(check.name(), true, offset));
        draft.add(check.mapOrdinals(moved));
      }
    }
    if (like.included().contains(Command.Part.INDEXES)) {
      source.indexes().forEach(index -> constraints.add(index.mapOrdinals(moved), null, offset));
    }
  }
}
