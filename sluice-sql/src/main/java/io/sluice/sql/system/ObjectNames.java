package io.sluice.sql.system;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.text.TextForm;
import io.sluice.data.type.ObjectName;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.data.type.TypeOid;
import io.sluice.plan.Quoting;
import io.sluice.plan.catalog.FunctionDefinition;
import io.sluice.plan.catalog.RelationName;
import io.sluice.plan.catalog.Role;
import io.sluice.plan.catalog.Schemas;
import io.sluice.sql.parse.Parser;
import io.sluice.sql.syntax.Expression;
import io.sluice.sql.syntax.Name;
import io.sluice.sql.syntax.TypeName;
import io.sluice.sql.type.TypeNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The input and output functions of `regclass` and the types like it.
record ObjectNames(SystemCatalog system) {
  private static final Pattern NUMBER = Pattern.compile("\\d+");
  private static final String WORD = "\\s*+(?:\"((?:[^\"]|\"\")++)\"|([^\\s\".][^\\s.]*+))\\s*+";
  private static final Pattern NEXT_WORD = Pattern.compile("\\G" + WORD + "(\\.|\\z)");

  ObjectName of(TypeKind kind, long oid) {
    Optional<String> name =
        switch (kind) {
          case REGCLASS -> system.inventory().find(ClassRow.class, oid).map(system::shortestName);
          case REGTYPE -> Optional.ofNullable(TypeRow.ALL.get(oid)).map(type -> type.format(null));
          case REGNAMESPACE -> system.inventory().find(String.class, oid).map(Quoting::name);
          case REGROLE ->
              RoleRows.find(system.catalog(), oid).map(role -> Quoting.name(role.name()));
          default ->
              input(each -> each.oid() == oid)
                  .map(ObjectName::name)
                  .or(() -> system.routines().find(oid).map(this::shortestName));
        };
    return name.map(text -> new ObjectName(oid, text)).orElseGet(() -> ObjectName.unnamed(oid));
  }

  /// The oid that a name means, or that is written as a number.
  long parse(TypeKind kind, String text) {
    if (text.equals("-") || NUMBER.matcher(text).matches()) {
      return text.equals("-") ? 0 : (Long) TextForm.of(SqlType.OID).parse(text);
    }
    return switch (kind) {
      case REGCLASS -> relation(words(text, 3));
      case REGTYPE -> TypeOid.oidOf(type(text));
      case REGNAMESPACE -> schema(words(text, 1).getFirst());
      case REGROLE -> {
        String name = words(text, 1).getFirst();
        yield RoleRows.oidOf(
            system.catalog().access().role(name).orElseThrow(() -> Role.missing(name)).id());
      }
      default -> function(text);
    };
  }

  private long relation(List<String> name) {
    String schema = schemaOf(name);
    for (String candidate : schema == null ? system.path() : List.of(schema)) {
      Optional<ClassRow> found =
          system.inventory().relation(new RelationName(candidate, name.getLast()));
      if (found.isPresent()) {
        return found.get().oid();
      }
    }
    throw new SluiceException(
        SqlState.UNDEFINED_TABLE,
        "relation \"%s\" does not exist".formatted(String.join(".", name)));
  }

  private long schema(String name) {
    Long oid = system.inventory().schemas.get(name);
    if (oid == null) {
      throw new SluiceException(
          SqlState.INVALID_SCHEMA_NAME, "schema \"%s\" does not exist".formatted(name));
    }
    return oid;
  }

  /// @param text may list the types of its parameters, which chooses among overloads
  private long function(String text) {
    int open = text.endsWith(")") ? text.indexOf('(', text.lastIndexOf('"') + 1) : -1;
    List<String> name = words(open < 0 ? text : text.substring(0, open), 3);
    String schema = schemaOf(name);
    Optional<ObjectName> input = input(each -> each.name().equals(name.getLast()));
    if (input.isPresent() && (schema == null || schema.equals(Schemas.SYSTEM))) {
      return input.get().oid();
    }
    List<ProcRow> found = system.routines().named(schema, name.getLast());
    if (open >= 0) {
      List<SqlType> types =
          Stream.of(text.substring(open + 1, text.length() - 1).split(",", -1))
              .filter(each -> !each.isBlank())
              .map(ObjectNames::type)
              .toList();
      found =
          found.stream().filter(each -> each.function().parameterTypes().equals(types)).toList();
    }
    if (found.size() != 1) {
      throw found.isEmpty()
          ? new SluiceException(
              SqlState.UNDEFINED_FUNCTION, "function \"%s\" does not exist".formatted(text))
          : new SluiceException(
              SqlState.AMBIGUOUS_FUNCTION, "more than one function named \"%s\"".formatted(text));
    }
    return found.getFirst().oid();
  }

  private String shortestName(ProcRow routine) {
    FunctionDefinition function = routine.function();
    return system.routines().named(null, function.name()).equals(List.of(routine))
        ? Quoting.name(function.name())
        : system.qualified(function.schema(), function.name());
  }

  private @Nullable String schemaOf(List<String> name) {
    if (name.size() == 3 && !name.getFirst().equals(system.catalog().database())) {
      throw SluiceException.unsupported("a reference to another database");
    }
    String schema = name.size() == 1 ? null : name.get(name.size() - 2);
    return Schemas.OWN_TEMPORARY.equals(schema) ? system.catalog().temporarySchema() : schema;
  }

  private static Optional<ObjectName> input(Predicate<ObjectName> test) {
    return TypeRow.ALL.values().stream().map(TypeRow::input).filter(test).findFirst();
  }

  private static SqlType type(String text) {
    if (Parser.expression("NULL::" + text, -1)
        instanceof Expression.Cast(Expression.Null _, TypeName type, _)) {
      return TypeNames.bare(TypeNames.resolve(type));
    }
    throw new SluiceException(SqlState.SYNTAX_ERROR, "invalid type name \"%s\"".formatted(text));
  }

  /// Unlike a statement, a name in a string needs quotes only to keep its case, dots and spaces.
  private static List<String> words(String text, int most) {
    List<String> words = new ArrayList<>();
    Matcher word = NEXT_WORD.matcher(text);
    while (words.size() < most && word.find()) {
      words.add(
          Name.cut(
              word.group(1) == null
                  ? word.group(2).toLowerCase(Locale.ROOT)
                  : word.group(1).replace("\"\"", "\"")));
      if (word.group(3).isEmpty()) {
        return words;
      }
    }
    throw new SluiceException(SqlState.INVALID_NAME, "invalid name syntax");
  }
}
