package io.sluice.sql.bind;

import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.plan.Expr;
import io.sluice.plan.Quoting;
import io.sluice.plan.catalog.Definition;
import io.sluice.plan.catalog.Privilege;
import io.sluice.plan.catalog.SequenceDefinition;
import io.sluice.plan.function.SequenceCalls;
import io.sluice.sql.parse.Parser;
import io.sluice.sql.syntax.Expression;
import io.sluice.sql.syntax.Name;
import io.sluice.sql.syntax.TypeName;
import io.sluice.sql.type.Coercion;
import io.sluice.sql.type.Operand;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Binds the functions of sequences. The name of a sequence must be constant.
final class SequenceFunctions {
  private static final String SERIAL_SEQUENCE = "pg_get_serial_sequence";
  static final Set<String> NAMES =
      Set.of("nextval", "currval", "setval", "lastval", SERIAL_SEQUENCE);

  private final Context context;
  private final RelationNames names;

  SequenceFunctions(Context context) {
    this.context = context;
    names = new RelationNames(context.catalog);
  }

  /// A cast of the name to `regclass` is left out, so that the name follows a renamed sequence.
  static List<Expression> withoutRegclass(String function, List<Expression> arguments) {
    if (!NAMES.contains(function)
        || arguments.isEmpty()
        || !(arguments.getFirst() instanceof Expression.Cast(Expression name, TypeName type, _))
        || !type.name().equals("regclass")) {
      return arguments;
    }
    return Stream.concat(Stream.of(name), arguments.stream().skip(1)).toList();
  }

  Expr bind(String function, List<Operand> arguments, int offset) {
    int count = arguments.size();
    SessionFunctions.check(
        switch (function) {
          case "lastval" -> count == 0;
          case "setval" -> count == 2 || count == 3;
          case SERIAL_SEQUENCE -> count == 2;
          default -> count == 1;
        },
        function,
        arguments,
        offset);
    if (function.equals(SERIAL_SEQUENCE)) {
      return new Expr.Literal(SqlType.TEXT, serialSequence(arguments, offset));
    }
    SequenceCalls kind = SequenceCalls.valueOf(function.toUpperCase(Locale.ROOT));
    if (kind == SequenceCalls.LASTVAL) {
      return call(kind, null, List.of(), offset);
    }
    Operand first = arguments.getFirst();
    // An oid is spelled as the name that it has now.
    Operand named =
        first.kind().holdsOid()
            ? first.with(
                context.casts.convert(
                    first.with(context.casts.toKind(first, TypeKind.REGCLASS)), SqlType.TEXT))
            : first;
    String name = text(function, List.of(named), 0, offset);
    List<Expr> others = new ArrayList<>();
    for (int i = 1; i < count; i++) {
      SqlType type = i == 1 ? SqlType.BIGINT : SqlType.BOOLEAN;
      SessionFunctions.check(
          Coercion.IMPLICIT.allows(arguments.get(i).type(), type), function, arguments, offset);
      others.add(context.casts.convert(arguments.get(i), type));
    }
    return name == null
        ? new Expr.Literal(SqlType.BIGINT, null)
        : call(
            kind,
            permitted(kind, find(name, arguments.getFirst().offset()), offset),
            others,
            offset);
  }

  /// As any function does, it runs with the session's rights, even in a view.
  private SequenceDefinition permitted(
      SequenceCalls kind, SequenceDefinition sequence, int offset) {
    Permissions permissions = Permissions.of(context.catalog);
    if (kind == SequenceCalls.SETVAL) {
      permissions.require(sequence, offset, Privilege.UPDATE);
    } else if (!context.views.isInIdentity()) {
      permissions.require(
          sequence,
          offset,
          Privilege.USAGE,
          kind == SequenceCalls.NEXTVAL ? Privilege.UPDATE : Privilege.SELECT);
    }
    return sequence;
  }

  Expr call(
      SequenceCalls kind, @Nullable SequenceDefinition sequence, List<Expr> others, int offset) {
    List<Expr> arguments = new ArrayList<>(others);
    Map<String, SequenceDefinition> named =
        sequence == null ? Map.of() : Map.of(qualifiedName(sequence), sequence);
    named.keySet().forEach(name -> arguments.addFirst(new Expr.Literal(SqlType.TEXT, name)));
    context.catalog.useSequences(named);
    context.volatileCalls++;
    return kind.call(List.copyOf(arguments), offset);
  }

  private SequenceDefinition find(String text, int offset) {
    List<Name> name = parse(text, offset);
    Definition relation =
        context
            .views
            .source(name)
            .map(source -> names.find(source.current()))
            .orElseGet(() -> names.find(name))
            .orElseThrow(() -> names.missing(name, List.of()));
    RelationNames.requireKind(relation, "sequence", offset);
    context.views.noteUse(name, (SequenceDefinition) relation);
    return (SequenceDefinition) relation;
  }

  private @Nullable String serialSequence(List<Operand> arguments, int offset) {
    String tableName = text(SERIAL_SEQUENCE, arguments, 0, offset);
    String column = text(SERIAL_SEQUENCE, arguments, 1, offset);
    if (tableName == null || column == null) {
      return null;
    }
    List<Name> name = parse(tableName, offset);
    Definition table = names.find(name).orElseThrow(() -> names.missing(name, List.of()));
    var _ =
        ColumnLists.ordinals(
            List.of(new Name(column, true, offset)),
            table.columnNames(),
            "relation \"" + table.name() + "\"");
    return names.sequencesOf(table).stream()
        .filter(sequence -> sequence.ownerColumn().equals(Optional.of(column)))
        .min(Comparator.comparingLong(SequenceDefinition::id))
        .map(SequenceFunctions::qualifiedName)
        .orElse(null);
  }

  /// Unlike a statement, a name in a string needs no quotes around a reserved word.
  private static List<Name> parse(String text, int offset) {
    return text.matches("[\\w$]+")
        ? List.of(new Name(Name.cut(text.toLowerCase(Locale.ROOT)), false, offset))
        : Parser.qualifiedName(text, offset);
  }

  private @Nullable String text(String function, List<Operand> arguments, int index, int offset) {
    return (String)
        new SessionFunctions(context).constant(function, arguments, index, SqlType.TEXT, offset);
  }

  private static String qualifiedName(SequenceDefinition sequence) {
    return Quoting.name(sequence.schema()) + "." + Quoting.name(sequence.name());
  }
}
