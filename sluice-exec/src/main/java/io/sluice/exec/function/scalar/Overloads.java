package io.sluice.exec.function.scalar;

import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.data.vector.VectorBuilder;
import io.sluice.exec.function.kernel.Arguments;
import io.sluice.exec.function.kernel.Kernel;
import io.sluice.exec.function.kernel.Memo;
import io.sluice.plan.Expr;
import io.sluice.plan.function.FunctionId;
import io.sluice.plan.function.FunctionKind;
import io.sluice.plan.function.Signature;
import io.sluice.plan.function.Volatility;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// Collects the declarations of one name.
public final class Overloads {
  record Overload(
      Signature signature, Function<List<Expr>, Kernel> kernel, Predicate<List<Expr>> isTotal) {}

  private final String name;
  private final List<Overload> all = new ArrayList<>();

  Overloads(String name) {
    this.name = name;
  }

  /// Begins an overload, which ends with its result.
  public Declaration of(TypeKind... parameters) {
    return new Declaration(new FunctionId(name, List.of(parameters)));
  }

  List<Overload> all() {
    return all;
  }

  /// The value of an argument that is a literal and not NULL.
  public static @Nullable Object literal(List<Expr> arguments, int index) {
    return arguments.get(index) instanceof Expr.Literal literal ? literal.value() : null;
  }

  @FunctionalInterface
  public interface CompiledOperation<T> {
    void append(T compiled, Arguments in, int row, VectorBuilder out);
  }

  public final class Declaration {
    private final FunctionId id;
    private boolean isVariadic;
    private Volatility volatility = Volatility.IMMUTABLE;
    private Predicate<List<Expr>> isTotal = _ -> false;

    private Declaration(FunctionId id) {
      this.id = id;
    }

    public Declaration variadic() {
      isVariadic = true;
      return this;
    }

    public Declaration volatility(Volatility volatility) {
      this.volatility = volatility;
      return this;
    }

    /// The function never raises, so it may run on rows that an earlier condition would drop.
    public Declaration total() {
      return totalIf(_ -> true);
    }

    public Declaration totalIf(Predicate<List<Expr>> condition) {
      isTotal = condition;
      return this;
    }

    public void returns(TypeKind result, Kernel kernel) {
      returns(_ -> SqlType.of(result), kernel);
    }

    public void returns(Function<List<Expr>, SqlType> resultType, Kernel kernel) {
      specializes(resultType, _ -> kernel);
    }

    /// For a function with a text argument that is worth compiling, such as a pattern.
    public <T> void compiles(
        int index, Function<String, T> compiler, TypeKind result, CompiledOperation<T> operation) {
      specializes(
          _ -> SqlType.of(result),
          _ -> {
            Memo<T> memo = new Memo<>(compiler);
            return Kernel.rows(
                (in, row, out) -> operation.append(memo.get(in.text(index), row), in, row, out));
          });
    }

    /// Chooses the kernel once a query, from the arguments that are literals.
    public void specializes(
        Function<List<Expr>, SqlType> resultType, Function<List<Expr>, Kernel> kernel) {
      Signature signature =
          new Signature(id, FunctionKind.SCALAR, isVariadic, volatility, resultType);
      all.add(new Overload(signature, kernel, isTotal));
    }
  }
}
