package io.sluice.sql.system;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.plan.Quoting;
import io.sluice.plan.catalog.Catalog;
import io.sluice.plan.catalog.Privilege;
import io.sluice.plan.catalog.Rights;
import io.sluice.plan.catalog.Role;
import io.sluice.plan.catalog.Securable;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// Declares `has_table_privilege` and its like. Each takes perhaps a role, then an object, and then
/// a list of privileges, of which any will do. An oid that names nothing gives NULL.
final class PrivilegeFunctions {
  private static final String OF_TABLES =
      "SELECT INSERT UPDATE DELETE TRUNCATE REFERENCES TRIGGER MAINTAIN";
  private static final String OF_COLUMNS = "SELECT INSERT UPDATE REFERENCES";
  private static final Pattern WITH_OPTION = Pattern.compile(" WITH (GRANT|ADMIN) OPTION$");

  /// Finds the object at an index of the arguments, and gives the test for one privilege on it.
  private interface Finder {
    Optional<BiPredicate<Rights, String>> find(
        SystemCatalog system, SystemFunction.Given arguments, int index);
  }

  private PrivilegeFunctions() {}

  static List<SystemFunction> all() {
    List<SystemFunction> all = new ArrayList<>();
    List<List<TypeKind>> one = List.of(List.of(TypeKind.TEXT), List.of(TypeKind.OID));
    declare(all, "has_table_privilege", one, OF_TABLES, PrivilegeFunctions::relation);
    declare(all, "has_any_column_privilege", one, OF_COLUMNS, PrivilegeFunctions::relation);
    declare(
        all,
        "has_column_privilege",
        one.stream()
            .flatMap(
                table ->
                    Stream.of(TypeKind.TEXT, TypeKind.SMALLINT)
                        .map(column -> List.of(table.getFirst(), column)))
            .toList(),
        OF_COLUMNS,
        PrivilegeFunctions::column);
    declare(
        all, "has_sequence_privilege", one, "USAGE SELECT UPDATE", PrivilegeFunctions::relation);
    declare(all, "has_schema_privilege", one, "USAGE CREATE", PrivilegeFunctions::schema);
    declare(
        all,
        "has_database_privilege",
        one,
        "CREATE CONNECT TEMPORARY TEMP",
        (system, arguments, index) ->
            PgFunctions.isTheDatabase(system, arguments, index)
                ? Optional.of(
                    (rights, word) ->
                        rights.isSuperuser() || (!word.isEmpty() && !word.equals("CREATE")))
                : Optional.empty());
    declare(
        all,
        "has_function_privilege",
        one,
        "EXECUTE",
        (system, arguments, index) ->
            system
                .routines()
                .find(oid(system, TypeKind.REGPROC, arguments, index))
                .map(
                    routine ->
                        (rights, word) ->
                            !word.isEmpty() || rights.owns(routine.function().fullName())));
    declare(
        all,
        "has_type_privilege",
        one,
        "USAGE",
        (system, arguments, index) ->
            Optional.ofNullable(TypeRow.ALL.get(oid(system, TypeKind.REGTYPE, arguments, index)))
                .map(_ -> (rights, word) -> !word.isEmpty() || rights.isSuperuser()));
    declare(
        all,
        "pg_has_role",
        one,
        "USAGE MEMBER SET",
        (system, arguments, index) ->
            role(system.catalog(), arguments, index)
                .map(
                    role ->
                        (rights, word) ->
                            word.isEmpty() ? rights.isSuperuser() : rights.actsAs(role.id())));
    return all;
  }

  private static void declare(
      List<SystemFunction> all,
      String name,
      List<List<TypeKind>> objects,
      String known,
      Finder finder) {
    for (List<TypeKind> object : objects) {
      for (List<TypeKind> role :
          List.of(List.<TypeKind>of(), List.of(TypeKind.NAME), List.of(TypeKind.OID))) {
        all.add(
            SystemFunction.of(
                name,
                Stream.of(role, object, List.of(TypeKind.TEXT)).flatMap(List::stream).toList(),
                SqlType.BOOLEAN,
                (system, arguments) -> {
                  Rights rights =
                      role.isEmpty()
                          ? system.catalog().rights()
                          : rights(system.catalog(), arguments);
                  List<String> words = words(arguments.text(arguments.count() - 1), known);
                  return finder
                      .find(system, arguments, role.size())
                      .map(test -> words.stream().anyMatch(word -> test.test(rights, word)))
                      .orElse(null);
                }));
      }
    }
  }

  /// The right to grant a privilege is given as the empty word, since only an owner has it.
  private static List<String> words(String list, String known) {
    List<String> words = new ArrayList<>();
    for (String written : list.split(",", -1)) {
      Matcher option = WITH_OPTION.matcher(written.strip().toUpperCase(Locale.ROOT));
      if (!List.of(known.split(" ", -1)).contains(option.replaceFirst(""))) {
        throw new SluiceException(
            SqlState.INVALID_PARAMETER_VALUE,
            "unrecognized privilege type: \"%s\"".formatted(written.strip()));
      }
      words.add(option.reset().find() ? "" : option.replaceFirst(""));
    }
    return words;
  }

  private static Rights rights(Catalog catalog, SystemFunction.Given arguments) {
    boolean isPublic = arguments.isText(0) && arguments.text(0).equals("public");
    return catalog
        .access()
        .rightsOf(
            isPublic ? Role.PUBLIC : role(catalog, arguments, 0).map(Role::id).orElse(Role.PUBLIC));
  }

  private static Optional<Role> role(Catalog catalog, SystemFunction.Given arguments, int index) {
    return arguments.isText(index)
        ? Optional.of(
            catalog
                .access()
                .role(arguments.text(index))
                .orElseThrow(() -> Role.missing(arguments.text(index))))
        : RoleRows.find(catalog, arguments.number(index));
  }

  private static Optional<BiPredicate<Rights, String>> relation(
      SystemCatalog system, SystemFunction.Given arguments, int index) {
    return classRow(system, arguments, index).map(relation -> on(relation.definition().fullName()));
  }

  private static Optional<BiPredicate<Rights, String>> column(
      SystemCatalog system, SystemFunction.Given arguments, int index) {
    return classRow(system, arguments, index)
        .filter(
            relation -> {
              if (!arguments.isText(index + 1)) {
                return arguments.number(index + 1) > 0
                    && arguments.number(index + 1) <= relation.columns().size();
              }
              String name = arguments.text(index + 1);
              if (relation.columns().stream().noneMatch(column -> column.name().equals(name))) {
                throw new SluiceException(
                    SqlState.UNDEFINED_COLUMN,
                    "column \"%s\" of relation \"%s\" does not exist"
                        .formatted(name, relation.name()));
              }
              return true;
            })
        .map(relation -> on(relation.definition().fullName()));
  }

  private static Optional<BiPredicate<Rights, String>> schema(
      SystemCatalog system, SystemFunction.Given arguments, int index) {
    long oid =
        arguments.isText(index)
            ? new ObjectNames(system)
                .parse(TypeKind.REGNAMESPACE, Quoting.name(arguments.text(index)))
            : arguments.number(index);
    return system
        .inventory()
        .find(String.class, oid)
        .map(schema -> on(new Securable.Schema(schema)));
  }

  private static Optional<ClassRow> classRow(
      SystemCatalog system, SystemFunction.Given arguments, int index) {
    return system
        .inventory()
        .find(ClassRow.class, oid(system, TypeKind.REGCLASS, arguments, index));
  }

  private static long oid(
      SystemCatalog system, TypeKind kind, SystemFunction.Given arguments, int index) {
    return arguments.isText(index)
        ? new ObjectNames(system).parse(kind, arguments.text(index))
        : arguments.number(index);
  }

  /// What cannot be granted is its owner's.
  private static BiPredicate<Rights, String> on(Securable object) {
    return (rights, word) ->
        Stream.of(Privilege.values())
            .filter(each -> each.name().equals(word))
            .findFirst()
            .map(privilege -> rights.has(privilege, object))
            .orElseGet(() -> rights.owns(object));
  }
}
