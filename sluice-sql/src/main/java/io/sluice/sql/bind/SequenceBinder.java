package io.sluice.sql.bind;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Plan;
import io.sluice.plan.Statement;
import io.sluice.plan.catalog.Catalog;
import io.sluice.plan.catalog.CatalogEdit;
import io.sluice.plan.catalog.RelationName;
import io.sluice.plan.catalog.SequenceDefinition;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.plan.catalog.ViewDefinition;
import io.sluice.plan.function.Intrinsics;
import io.sluice.sql.syntax.Command;
import io.sluice.sql.syntax.Name;
import io.sluice.sql.syntax.SequenceOption;
import java.util.List;
import java.util.Optional;

/// Binds `CREATE SEQUENCE` and `ALTER SEQUENCE`, and a sequence as a table of one row.
final class SequenceBinder {
  private final Context context;
  private final Catalog catalog;
  private final RelationNames names;

  SequenceBinder(Context context) {
    this.context = context;
    catalog = context.catalog;
    names = new RelationNames(catalog);
  }

  Statement create(Command.CreateSequence create) {
    Command.NewRelation written = create.sequence();
    RelationName name = names.place(written.name(), written.isTemporary());
    SequenceOptions options = new SequenceOptions(create.options(), written.offset());
    options.refuse(SequenceOption.Named.class, "SEQUENCE NAME");
    SequenceDefinition.Rules rules = options.newRules(SqlType.BIGINT);
    SequenceDefinition sequence = define(name, rules, options.restart(rules).orElse(rules.start()));
    return new Statement.Define("CREATE SEQUENCE", names.create(owned(sequence, options), written));
  }

  Statement alter(SequenceDefinition sequence, List<SequenceOption> written, int offset) {
    SequenceOptions options = new SequenceOptions(written, offset);
    options.refuse(SequenceOption.Named.class, "SEQUENCE NAME");
    return new Statement.Define(
        "ALTER SEQUENCE",
        List.of(new CatalogEdit.Redefine(sequence, owned(altered(sequence, options), options))));
  }

  SequenceDefinition define(RelationName name, SequenceDefinition.Rules rules, long first) {
    long id = catalog.newTableId();
    return new SequenceDefinition(
        id, name.schema(), name.name(), rules, new SequenceDefinition.Counter(id, first), null);
  }

  SequenceDefinition altered(SequenceDefinition sequence, SequenceOptions options) {
    SequenceDefinition.Rules rules = options.changed(sequence.rules());
    Optional<Long> restart = options.restart(rules);
    if (restart.isPresent()) {
      return sequence
          .withRules(rules)
          .withCounter(new SequenceDefinition.Counter(catalog.newTableId(), restart.get()));
    }
    options.requireWithin(rules, "RESTART", catalog.position(sequence).value());
    return sequence.withRules(rules);
  }

  Plan read(SequenceDefinition sequence) {
    SequenceDefinition.Position position = catalog.position(sequence);
    List<Column> output =
        sequence.columns().stream().map(c -> context.ids.newColumn(c.name(), c.type())).toList();
    List<Expr> row =
        List.of(
            new Expr.Literal(SqlType.BIGINT, position.value()),
            new Expr.Literal(SqlType.BIGINT, 0L),
            position.isCalled() ? Expr.TRUE : Expr.FALSE);
    return Intrinsics.systemView(sequence.name(), output, List.of(row));
  }

  static ViewDefinition.Source owner(TableDefinition table, String column) {
    return new ViewDefinition.Source(
        List.of(table.name()),
        table.fullName(),
        table.fullName(),
        List.of(new ViewDefinition.SourceColumn(column, column, true)));
  }

  static SluiceException inOtherSchema(int offset) {
    return Errors.at(
        offset,
        SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE,
        "sequence must be in same schema as table it is linked to");
  }

  private SequenceDefinition owned(SequenceDefinition sequence, SequenceOptions options) {
    SequenceOption.OwnedBy option = options.get(SequenceOption.OwnedBy.class).orElse(null);
    if (option == null) {
      return sequence;
    }
    List<Name> column = option.column();
    int offset = option.offset();
    if (sequence.isIdentity(catalog)) {
      throw Errors.at(
          offset, SqlState.FEATURE_NOT_SUPPORTED, "cannot change ownership of identity sequence");
    }
    if (column.size() == 1) {
      if (column.getFirst().text().equals("none")) {
        return sequence.withOwner(null);
      }
      throw Errors.at(offset, SqlState.SYNTAX_ERROR, "invalid OWNED BY option")
          .hint("Specify OWNED BY table.column or OWNED BY NONE.");
    }
    TableDefinition table =
        new Relations(context).table(column.subList(0, column.size() - 1), "a sequence owned by");
    long owner =
        catalog.relation(sequence.fullName()).isPresent()
            ? catalog.access().acl(sequence.fullName()).owner()
            : catalog.userId();
    if (owner != catalog.access().acl(table.fullName()).owner()) {
      throw Errors.at(
          offset,
          SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE,
          "sequence must have same owner as table it is linked to");
    }
    if (!table.schema().equals(sequence.schema())) {
      throw inOtherSchema(offset);
    }
    var _ = InsertBinder.targets(table, List.of(column.getLast()));
    return sequence.withOwner(owner(table, column.getLast().text()));
  }
}
