package io.sluice.sql.bind;

import io.sluice.data.error.SqlState;
import io.sluice.data.type.ObjectName;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.data.type.TypeOid;
import io.sluice.plan.Expr;
import io.sluice.plan.catalog.Catalog;
import io.sluice.sql.type.Coercion;
import io.sluice.sql.type.Operand;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// The functions whose values the binder knows, and which so become literals.
final class SessionFunctions {
  static final Set<String> NAMES =
      Set.of(
          "current_catalog",
          "current_database",
          "current_role",
          "current_schema",
          "current_schemas",
          "current_setting",
          "current_user",
          "pg_typeof",
          "session_user",
          "system_user",
          "user",
          "version");

  private final Context context;
  private final Catalog catalog;

  SessionFunctions(Context context) {
    this.context = context;
    this.catalog = context.catalog;
  }

  Expr bind(String name, List<Operand> arguments, int offset) {
    return switch (name) {
      case "pg_typeof" -> {
        check(arguments.size() == 1, name, arguments, offset);
        yield new Expr.Literal(
            SqlType.of(TypeKind.REGTYPE),
            new ObjectName(
                    TypeOid.oidOf(arguments.getFirst().type()), arguments.getFirst().typeName())
                .boxed());
      }
      case "current_setting" -> {
        check(arguments.size() == 1 || arguments.size() == 2, name, arguments, offset);
        yield arguments.stream().allMatch(each -> each.expr() instanceof Expr.Literal)
            ? setting(arguments, offset)
            : new SystemCalls(context).call(name, arguments, offset);
      }
      case "current_schemas" -> {
        check(arguments.size() == 1, name, arguments, offset);
        yield schemas(constant(name, arguments, 0, SqlType.BOOLEAN, offset), offset);
      }
      default -> {
        check(arguments.isEmpty(), name, arguments, offset);
        yield name.equals("version") || name.equals("system_user")
            ? text(value(name))
            : name(value(name));
      }
    };
  }

  private @Nullable String value(String name) {
    return switch (name) {
      case "current_catalog", "current_database" -> catalog.database();
      case "current_schema" -> catalog.searchPath().stream().findFirst().orElse(null);
      case "system_user" -> null;
      case "version" -> "PostgreSQL " + catalog.setting("server_version").orElseThrow();
      default -> catalog.user();
    };
  }

  private Expr setting(List<Operand> arguments, int offset) {
    String function = "current_setting";
    Object name = constant(function, arguments, 0, SqlType.TEXT, offset);
    Object mayBeMissing =
        arguments.size() == 1 ? false : constant(function, arguments, 1, SqlType.BOOLEAN, offset);
    if (name == null || mayBeMissing == null) {
      return text(null);
    }
    Optional<String> value = catalog.setting((String) name);
    if (value.isEmpty() && mayBeMissing.equals(false)) {
      throw Errors.at(
          offset, SqlState.UNDEFINED_OBJECT, "unrecognized configuration parameter \"%s\"", name);
    }
    return text(value.orElse(null));
  }

  private Expr schemas(@Nullable Object includesImplicit, int offset) {
    if (includesImplicit == null) {
      return new Expr.Literal(SqlType.arrayOf(SqlType.NAME), null);
    }
    List<String> schemas =
        new ArrayList<>(
            includesImplicit.equals(true) ? catalog.lookupPath() : catalog.searchPath());
    if (!catalog.searchPath().contains(catalog.temporarySchema())
        && catalog.relations().stream()
            .noneMatch(each -> each.schema().equals(catalog.temporarySchema()))) {
      schemas.remove(catalog.temporarySchema());
    }
    return ArrayBinder.of(
        context, schemas.stream().map(SessionFunctions::name).toList(), SqlType.NAME, offset);
  }

  @Nullable Object constant(
      String function, List<Operand> arguments, int index, SqlType type, int offset) {
    Operand argument = arguments.get(index);
    check(Coercion.IMPLICIT.allows(argument.type(), type), function, arguments, offset);
    return Errors.placing(
            argument.offset(), () -> context.casts.evaluate(context.casts.convert(argument, type)))
        .orElseThrow(
            () -> Errors.unsupported(offset, function + " with an argument that is not constant"))
        .value();
  }

  static void check(boolean fits, String name, List<Operand> arguments, int offset) {
    if (!fits) {
      throw Errors.at(
          offset,
          SqlState.UNDEFINED_FUNCTION,
          "function %s(%s) does not exist",
          name,
          arguments.stream().map(Operand::typeName).collect(Collectors.joining(", ")));
    }
  }

  private static Expr name(@Nullable String value) {
    return new Expr.Literal(SqlType.NAME, value);
  }

  private static Expr text(@Nullable String value) {
    return new Expr.Literal(SqlType.TEXT, value);
  }
}
