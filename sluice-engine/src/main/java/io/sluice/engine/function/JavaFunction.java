package io.sluice.engine.function;

import static java.util.Objects.requireNonNull;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import io.sluice.exec.function.user.JavaType;
import io.sluice.plan.catalog.ColumnDefinition;
import io.sluice.plan.catalog.FunctionDefinition;
import io.sluice.plan.catalog.Schemas;
import io.sluice.plan.function.Volatility;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// A Java function, ready for [JavaFunctions#register]. Many threads call it at once.
///
/// Unless told otherwise it is volatile, may run on any node, and gives NULL for a NULL argument
/// without being called.
public final class JavaFunction {
  private static final Pattern NAME = Pattern.compile("[A-Za-z_][A-Za-z0-9_]{0,62}");

  private final String name;
  private final MethodHandle method;
  private final FunctionDefinition.Traits traits;

  private JavaFunction(String name, MethodHandle method, FunctionDefinition.Traits traits) {
    this.name = name;
    this.method = method;
    this.traits = traits;
  }

  /// A function with the types of an interface's one abstract method. Any such interface will do,
  /// the JDK's or your own. Up to three primitives and a primitive result are never boxed.
  ///
  ///     JavaFunction.of("hypot", DoubleBinaryOperator.class, Math::hypot)
  public static <F> JavaFunction of(String name, Class<F> shape, F body) {
    return named(name, methodOf(shape, body));
  }

  /// A function of one object.
  ///
  ///     JavaFunction.of("weekday", LocalDate.class, String.class, d -> d.getDayOfWeek().name())
  public static <A, R> JavaFunction of(
      String name, Class<A> parameter, Class<R> result, Function<A, @Nullable R> body) {
    return named(
        name,
        methodOf(Function.class, body).asType(MethodType.methodType(result, parameter).wrap()));
  }

  /// A function of two objects.
  public static <A, B, R> JavaFunction of(
      String name,
      Class<A> first,
      Class<B> second,
      Class<R> result,
      BiFunction<A, B, @Nullable R> body) {
    return named(
        name,
        methodOf(BiFunction.class, body)
            .asType(MethodType.methodType(result, first, second).wrap()));
  }

  /// The same arguments always give the same result. A call may be computed while a statement is
  /// planned, and once for a text that many rows share.
  public JavaFunction immutable() {
    return with(Volatility.IMMUTABLE, traits.isStrict(), traits.isShippable());
  }

  /// The same arguments give the same result within one statement.
  public JavaFunction stable() {
    return with(Volatility.STABLE, traits.isStrict(), traits.isShippable());
  }

  /// It gets `null` for NULL. A NULL for a primitive parameter still makes the result NULL.
  public JavaFunction calledOnNullInput() {
    return with(traits.volatility(), false, traits.isShippable());
  }

  /// Only the coordinator has it and calls it.
  public JavaFunction notShippable() {
    return with(traits.volatility(), traits.isStrict(), false);
  }

  FunctionDefinition definition() {
    List<FunctionDefinition.Parameter> parameters =
        method.type().parameterList().stream()
            .map(type -> new FunctionDefinition.Parameter("", JavaType.of(type).type(), null))
            .toList();
    SqlType result = JavaType.of(method.type().returnType()).type();
    return new FunctionDefinition(
        Schemas.SYSTEM,
        name,
        parameters,
        false,
        List.of(new ColumnDefinition("", result, false)),
        traits,
        FunctionDefinition.Form.JAVA,
        "",
        List.of());
  }

  MethodHandle method() {
    return method;
  }

  private JavaFunction with(Volatility volatility, boolean isStrict, boolean isShippable) {
    return new JavaFunction(
        name, method, new FunctionDefinition.Traits(volatility, isStrict, isShippable));
  }

  private static JavaFunction named(String name, MethodHandle method) {
    if (!NAME.matcher(name).matches()) {
      throw invalid(
          "\"%s\" is not a name of up to 63 letters, digits and underscores".formatted(name));
    }
    return new JavaFunction(
        name.toLowerCase(Locale.ROOT),
        method,
        new FunctionDefinition.Traits(Volatility.VOLATILE, true, true));
  }

  private static MethodHandle methodOf(Class<?> shape, Object body) {
    List<Method> methods =
        Arrays.stream(shape.getMethods())
            .filter(method -> Modifier.isAbstract(method.getModifiers()))
            .toList();
    if (!shape.isInterface() || methods.size() != 1) {
      throw invalid(shape.getName() + " is not an interface with one abstract method");
    }
    Method method = methods.getFirst();
    var _ = method.trySetAccessible();
    try {
      return MethodHandles.lookup().unreflect(method).asFixedArity().bindTo(requireNonNull(body));
    } catch (IllegalAccessException hidden) {
      throw invalid(shape.getName() + " is neither exported nor open").causedBy(hidden);
    }
  }

  private static SluiceException invalid(String problem) {
    return new SluiceException(SqlState.INVALID_FUNCTION_DEFINITION, problem);
  }
}
