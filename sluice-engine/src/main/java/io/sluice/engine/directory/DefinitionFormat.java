package io.sluice.engine.directory;

import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.plan.catalog.Check;
import io.sluice.plan.catalog.ColumnDefinition;
import io.sluice.plan.catalog.Definition;
import io.sluice.plan.catalog.Distribution;
import io.sluice.plan.catalog.FunctionDefinition;
import io.sluice.plan.catalog.Index;
import io.sluice.plan.catalog.RelationName;
import io.sluice.plan.catalog.SequenceDefinition;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.plan.catalog.ViewDefinition;
import io.sluice.plan.catalog.ViewDefinition.Source;
import io.sluice.plan.catalog.ViewDefinition.SourceColumn;
import io.sluice.plan.function.Volatility;
import java.util.List;

/// How definitions are stored: field by field, in the order written here. A constant is stored as
/// its place in one of these lists, so each may only grow at its end.
final class DefinitionFormat {
  static final List<TypeKind> TYPES =
      List.of(
          TypeKind.BOOLEAN,
          TypeKind.SMALLINT,
          TypeKind.INTEGER,
          TypeKind.BIGINT,
          TypeKind.NUMERIC,
          TypeKind.REAL,
          TypeKind.DOUBLE,
          TypeKind.TEXT,
          TypeKind.VARCHAR,
          TypeKind.CHAR,
          TypeKind.BYTEA,
          TypeKind.UUID,
          TypeKind.JSON,
          TypeKind.JSONB,
          TypeKind.ARRAY,
          TypeKind.TIME,
          TypeKind.DATE,
          TypeKind.TIMESTAMP,
          TypeKind.TIMESTAMPTZ,
          TypeKind.INTERVAL,
          TypeKind.UNKNOWN,
          TypeKind.ELEMENT,
          TypeKind.OID,
          TypeKind.NAME,
          TypeKind.LETTER,
          TypeKind.REGCLASS,
          TypeKind.REGTYPE,
          TypeKind.REGNAMESPACE,
          TypeKind.REGPROC,
          TypeKind.REGROLE,
          TypeKind.RECORD);
  static final List<Index.Kind> INDEXES =
      List.of(
          Index.Kind.PRIMARY_KEY,
          Index.Kind.UNIQUE_CONSTRAINT,
          Index.Kind.UNIQUE,
          Index.Kind.PLAIN);
  static final List<ColumnDefinition.Identity> IDENTITIES =
      List.of(ColumnDefinition.Identity.ALWAYS, ColumnDefinition.Identity.BY_DEFAULT);
  static final List<Volatility> VOLATILITIES =
      List.of(Volatility.IMMUTABLE, Volatility.STABLE, Volatility.VOLATILE);
  static final List<FunctionDefinition.Form> FORMS =
      List.of(FunctionDefinition.Form.QUOTED, FunctionDefinition.Form.STANDARD);

  private static final int TABLE = 0;
  private static final int VIEW = 1;
  private static final int FUNCTION = 2;
  private static final int SEQUENCE = 3;

  private static final int ROUND_ROBIN = 0;
  private static final int REPLICATION = 1;
  private static final int HASH = 2;

  private DefinitionFormat() {}

  static void write(Encoder out, Definition definition) {
    out.text(definition.schema()).text(definition.name());
    switch (definition) {
      case TableDefinition table -> writeTable(out.number(TABLE), table);
      case ViewDefinition view -> writeView(out.number(VIEW), view);
      case FunctionDefinition function -> writeFunction(out.number(FUNCTION), function);
      case SequenceDefinition sequence -> writeSequence(out.number(SEQUENCE), sequence);
    }
  }

  static Definition read(Decoder in) {
    String schema = in.text();
    String name = in.text();
    return switch (in.integer()) {
      case TABLE -> readTable(in, schema, name);
      case VIEW -> readView(in, schema, name);
      case FUNCTION -> readFunction(in, schema, name);
      case SEQUENCE -> readSequence(in, schema, name);
      default -> throw Decoder.unknown("definition");
    };
  }

  private static void writeTable(Encoder out, TableDefinition table) {
    out.number(table.id()).list(table.columns(), DefinitionFormat::writeColumn);
    switch (table.distribution()) {
      case Distribution.RoundRobin() -> out.number(ROUND_ROBIN);
      case Distribution.Replication() -> out.number(REPLICATION);
      case Distribution.Hash(List<Integer> ordinals) -> out.number(HASH).integers(ordinals);
    }
    out.list(table.indexes(), DefinitionFormat::writeIndex);
    out.list(table.checks(), DefinitionFormat::writeCheck);
  }

  private static TableDefinition readTable(Decoder in, String schema, String name) {
    return new TableDefinition(
        in.number(),
        schema,
        name,
        in.list(DefinitionFormat::readColumn),
        switch (in.integer()) {
          case ROUND_ROBIN -> new Distribution.RoundRobin();
          case REPLICATION -> new Distribution.Replication();
          case HASH -> new Distribution.Hash(in.integers());
          default -> throw Decoder.unknown("distribution");
        },
        TableDefinition.OnCommit.PRESERVE_ROWS,
        in.list(DefinitionFormat::readIndex),
        in.list(DefinitionFormat::readCheck));
  }

  private static void writeIndex(Encoder out, Index index) {
    out.text(index.name()).integers(index.ordinals()).oneOf(INDEXES, index.kind());
    out.flag(index.nullsAreDistinct()).integers(index.descending()).integers(index.included());
  }

  private static Index readIndex(Decoder in) {
    return new Index(
        in.text(), in.integers(), in.oneOf(INDEXES), in.flag(), in.integers(), in.integers());
  }

  private static void writeCheck(Encoder out, Check check) {
    out.text(check.name()).list(check.fragments(), Encoder::text).integers(check.ordinals());
    out.list(check.sources(), DefinitionFormat::writeSource);
  }

  private static Check readCheck(Decoder in) {
    return new Check(
        in.text(), in.list(Decoder::text), in.integers(), in.list(DefinitionFormat::readSource));
  }

  private static void writeView(Encoder out, ViewDefinition view) {
    out.list(view.columns(), DefinitionFormat::writeColumn).text(view.query());
    out.list(view.outputNames(), Encoder::text).list(view.sources(), DefinitionFormat::writeSource);
  }

  private static ViewDefinition readView(Decoder in, String schema, String name) {
    return new ViewDefinition(
        schema,
        name,
        in.list(DefinitionFormat::readColumn),
        in.text(),
        in.list(Decoder::text),
        in.list(DefinitionFormat::readSource));
  }

  private static void writeFunction(Encoder out, FunctionDefinition function) {
    FunctionDefinition.Traits traits = function.traits();
    out.list(function.parameters(), DefinitionFormat::writeParameter).flag(function.returnsSet());
    out.list(function.columns(), DefinitionFormat::writeColumn);
    out.oneOf(VOLATILITIES, traits.volatility()).flag(traits.isStrict()).flag(traits.isShippable());
    out.oneOf(FORMS, function.form()).text(function.body());
    out.list(function.sources(), DefinitionFormat::writeSource);
  }

  private static FunctionDefinition readFunction(Decoder in, String schema, String name) {
    return new FunctionDefinition(
        schema,
        name,
        in.list(DefinitionFormat::readParameter),
        in.flag(),
        in.list(DefinitionFormat::readColumn),
        new FunctionDefinition.Traits(in.oneOf(VOLATILITIES), in.flag(), in.flag()),
        in.oneOf(FORMS),
        in.text(),
        in.list(DefinitionFormat::readSource));
  }

  private static void writeParameter(Encoder out, FunctionDefinition.Parameter parameter) {
    writeType(out.text(parameter.name()), parameter.type());
    out.optional(parameter.defaultValue(), Encoder::text);
  }

  private static FunctionDefinition.Parameter readParameter(Decoder in) {
    return new FunctionDefinition.Parameter(in.text(), readType(in), in.optional(Decoder::text));
  }

  private static void writeSequence(Encoder out, SequenceDefinition sequence) {
    SequenceDefinition.Rules rules = sequence.rules();
    writeType(out.number(sequence.id()), rules.type());
    out.number(rules.start()).number(rules.increment()).number(rules.min()).number(rules.max());
    out.number(rules.cache()).flag(rules.cycles());
    out.number(sequence.counter().id()).number(sequence.counter().first());
    out.optional(sequence.owner(), DefinitionFormat::writeSource);
  }

  private static SequenceDefinition readSequence(Decoder in, String schema, String name) {
    return new SequenceDefinition(
        in.number(),
        schema,
        name,
        new SequenceDefinition.Rules(
            readType(in),
            in.number(),
            in.number(),
            in.number(),
            in.number(),
            in.number(),
            in.flag()),
        new SequenceDefinition.Counter(in.number(), in.number()),
        in.optional(DefinitionFormat::readSource));
  }

  private static void writeColumn(Encoder out, ColumnDefinition column) {
    writeType(out.text(column.name()), column.type());
    out.flag(column.notNull()).optional(column.defaultValue(), Encoder::text);
    out.list(column.defaultSources(), DefinitionFormat::writeSource);
    out.optional(column.notNullName(), Encoder::text);
    out.optional(column.identity(), (_, identity) -> out.oneOf(IDENTITIES, identity));
  }

  private static ColumnDefinition readColumn(Decoder in) {
    return new ColumnDefinition(
        in.text(),
        readType(in),
        in.flag(),
        in.optional(Decoder::text),
        in.list(DefinitionFormat::readSource),
        in.optional(Decoder::text),
        in.optional(_ -> in.oneOf(IDENTITIES)));
  }

  private static void writeType(Encoder out, SqlType type) {
    out.oneOf(TYPES, type.kind()).number(type.precision()).number(type.scale());
    out.optional(type.element(), DefinitionFormat::writeType);
  }

  private static SqlType readType(Decoder in) {
    return new SqlType(
        in.oneOf(TYPES), in.integer(), in.integer(), in.optional(DefinitionFormat::readType));
  }

  private static void writeSource(Encoder out, Source source) {
    out.list(source.written(), Encoder::text);
    writeName(out, source.original());
    writeName(out, source.current());
    out.list(
        source.columns(),
        (_, column) -> out.text(column.original()).text(column.current()).flag(column.isUsed()));
  }

  private static Source readSource(Decoder in) {
    return new Source(
        in.list(Decoder::text),
        readName(in),
        readName(in),
        in.list(_ -> new SourceColumn(in.text(), in.text(), in.flag())));
  }

  static void writeName(Encoder out, RelationName name) {
    out.text(name.schema()).text(name.name());
    out.optional(name.parameters(), (_, types) -> out.list(types, DefinitionFormat::writeType));
  }

  static RelationName readName(Decoder in) {
    return new RelationName(
        in.text(), in.text(), in.optional(_ -> in.list(DefinitionFormat::readType)));
  }
}
