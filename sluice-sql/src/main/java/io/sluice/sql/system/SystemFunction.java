package io.sluice.sql.system;

import static java.util.Objects.requireNonNull;

import io.sluice.data.type.ObjectName;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.plan.function.Computation;
import io.sluice.plan.function.FunctionId;
import io.sluice.plan.function.FunctionKind;
import io.sluice.plan.function.Signature;
import io.sluice.plan.function.Volatility;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// One overload of a function that reads the catalog or the session.
///
/// @param isStrict whether a NULL argument makes the result NULL
public record SystemFunction(Signature signature, SqlType result, boolean isStrict, Body body) {
  @FunctionalInterface
  public interface Body {
    /// Gives anything that [SystemCatalog#box] takes, and a list for a set.
    @Nullable Object apply(SystemCatalog system, Given arguments);
  }

  /// A call's arguments.
  public static final class Given {
    private final @Nullable Object[] values;

    private Given(@Nullable Object[] values) {
      this.values = values;
    }

    int count() {
      return values.length;
    }

    /// Also for one that has been left out.
    boolean isNull(int index) {
      return index >= values.length || values[index] == null;
    }

    boolean isText(int index) {
      return values[index] instanceof String;
    }

    String text(int index) {
      return (String) requireNonNull(values[index]);
    }

    /// An integer, or the oid that any value holds.
    long number(int index) {
      return values[index] instanceof ByteBuffer name
          ? ObjectName.oidOf(name)
          : (Long) requireNonNull(values[index]);
    }

    BigDecimal decimal(int index) {
      return values[index] instanceof BigDecimal exact ? exact : BigDecimal.valueOf(number(index));
    }

    boolean isTrue(int index) {
      return !isNull(index) && Objects.equals(values[index], true);
    }
  }

  /// Many calls are tried here first, so the declarations load only if the name may fit.
  public static List<SystemFunction> named(String name) {
    boolean mayFit =
        name.startsWith("pg_")
            || name.startsWith("has_")
            || name.startsWith("to_reg")
            || name.endsWith("_description")
            || List.of("format_type", "set_config", "current_setting", "getdatabaseencoding")
                .contains(name);
    return mayFit ? PgFunctions.ALL.getOrDefault(name, List.of()) : List.of();
  }

  /// The name of the functions that turn `text` or an `oid` into the type. No statement calls it.
  public static String castTo(TypeKind kind) {
    return "to_" + kind.sqlName() + " cast";
  }

  static SystemFunction of(String name, List<TypeKind> parameters, SqlType result, Body body) {
    return new SystemFunction(
        new Signature(
            new FunctionId(name, parameters),
            FunctionKind.SCALAR,
            false,
            Volatility.STABLE,
            _ -> result),
        result,
        true,
        body);
  }

  SystemFunction takingNulls() {
    return new SystemFunction(signature, result, false, body);
  }

  SystemFunction as(FunctionKind kind, Volatility volatility) {
    return new SystemFunction(
        new Signature(signature.id(), kind, false, volatility, signature.resultType()),
        result,
        isStrict,
        body);
  }

  /// That of its computation: for a set, an array of its rows.
  public SqlType computedType() {
    return signature.kind() == FunctionKind.SET ? SqlType.arrayOf(result) : result;
  }

  public Computation over(SystemCatalog system) {
    SqlType type = computedType();
    return arguments ->
        isStrict && Arrays.asList(arguments).contains(null)
            ? null
            : system.box(type, body.apply(system, new Given(arguments)));
  }
}
