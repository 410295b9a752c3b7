package io.sluice.exec.function.user;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.type.TypeKind;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Values;
import io.sluice.data.vector.VectorBuilder;
import io.sluice.exec.function.kernel.Arguments;
import io.sluice.exec.function.kernel.HandleLoop;
import io.sluice.exec.function.kernel.Kernel;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Makes a kernel of a Java method. Up to three primitives are read straight from their lanes;
/// anything else is converted row by row.
public final class JavaCall {
  private static final int LANES = 3;
  private static final int ROWS_PER_CHECKPOINT = 256;

  private final String signature;
  private final MethodHandle method;
  private final boolean isStrict;

  private JavaCall(String signature, MethodHandle method, boolean isStrict) {
    this.signature = signature;
    this.method = method;
    this.isStrict = isStrict;
  }

  /// @param signature names the function in errors
  /// @param isStrict if not, the method still is not called with NULL for a primitive
  public static Kernel kernel(String signature, MethodHandle method, boolean isStrict) {
    MethodType type = method.type();
    JavaCall call = new JavaCall(signature, method, isStrict);
    return type.parameterCount() <= LANES
            && type.returnType().isPrimitive()
            && type.parameterList().stream().allMatch(Class::isPrimitive)
        ? call.overLanes()
        : call.overObjects();
  }

  private Kernel overLanes() {
    HandleLoop loop = HandleLoop.of(betweenLanes());
    TypeKind result = JavaType.of(method.type().returnType()).type().kind();
    return in -> {
      long[] out = in.allocator().longs(in.count());
      boolean[] nulls = in.nulls();
      try {
        loop.map(lane(in, 0, out), lane(in, 1, out), lane(in, 2, out), nulls, out, in.count());
      } catch (Throwable thrown) {
        throw failure(thrown);
      }
      return switch (result) {
        case BOOLEAN -> new LongVector(out, nulls, 0, 1);
        case SMALLINT -> new LongVector(out, nulls, Short.MIN_VALUE, Short.MAX_VALUE);
        case INTEGER -> new LongVector(out, nulls, Integer.MIN_VALUE, Integer.MAX_VALUE);
        default -> new LongVector(out, nulls);
      };
    };
  }

  private static long[] lane(Arguments in, int index, long[] ignored) {
    return index < in.size() ? in.lane(index).values() : ignored;
  }

  /// The method from three `long`s to one, in which floats are the bits of a `double`.
  private MethodHandle betweenLanes() {
    MethodType type = method.type();
    MethodType widened = type.changeReturnType(widened(type.returnType()));
    for (int i = 0; i < type.parameterCount(); i++) {
      widened = widened.changeParameterType(i, widened(type.parameterType(i)));
    }
    MethodHandle handle = MethodHandles.explicitCastArguments(method, widened);
    for (int i = 0; i < type.parameterCount(); i++) {
      if (widened.parameterType(i) == double.class) {
        handle =
            MethodHandles.filterArguments(
                handle, i, ofDouble("longBitsToDouble", double.class, long.class));
      }
    }
    if (widened.returnType() == double.class) {
      handle =
          MethodHandles.filterReturnValue(
              handle, ofDouble("doubleToRawLongBits", long.class, double.class));
    }
    return MethodHandles.dropArguments(
        handle,
        type.parameterCount(),
        Collections.<Class<?>>nCopies(LANES - type.parameterCount(), long.class));
  }

  private static Class<?> widened(Class<?> primitive) {
    return primitive == double.class || primitive == float.class ? double.class : long.class;
  }

  private static MethodHandle ofDouble(String name, Class<?> result, Class<?> parameter) {
    try {
      return MethodHandles.publicLookup()
          .findStatic(Double.class, name, MethodType.methodType(result, parameter));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Double has no method " + name, e);
    }
  }

  private Kernel overObjects() {
    MethodType type = method.type();
    List<JavaType> parameters = type.parameterList().stream().map(JavaType::of).toList();
    JavaType result = JavaType.of(type.returnType());
    MethodHandle spread =
        method.asType(type.generic()).asSpreader(Object[].class, parameters.size());
    return in -> {
      VectorBuilder out = VectorBuilder.of(in.resultType(), in.allocator(), in.count());
      @Nullable Object[] values = new Object[parameters.size()];
      for (int row = 0; row < in.count(); row++) {
        if ((row + 1) % ROWS_PER_CHECKPOINT == 0) {
          in.checkpoint().run();
        }
        try {
          Object value = read(in, row, parameters, values) ? invoke(spread, values) : null;
          out.appendValue(value == null ? null : result.toSql().apply(value));
        } catch (SluiceException error) {
          throw error.report().context() == null
              ? error.context("Java function " + signature)
              : error;
        }
      }
      return out.build();
    };
  }

  /// False if a NULL decides the result.
  private boolean read(
      Arguments in, int row, List<JavaType> parameters, @Nullable Object[] values) {
    for (int i = 0; i < values.length; i++) {
      Object value = Values.get(in.type(i), in.vector(i), row);
      if (value == null && (isStrict || method.type().parameterType(i).isPrimitive())) {
        return false;
      }
      values[i] = value == null ? null : parameters.get(i).toJava().apply(value);
    }
    return true;
  }

  private @Nullable Object invoke(MethodHandle spread, @Nullable Object[] values) {
    try {
      return (Object) spread.invokeExact(values);
    } catch (Throwable thrown) {
      throw failure(thrown);
    }
  }

  /// The cause itself does not cross between nodes, so the report says what and where it was.
  private SluiceException failure(Throwable thrown) {
    if (thrown instanceof OutOfMemoryError) {
      return SluiceException.from(thrown);
    }
    String place =
        Arrays.stream(thrown.getStackTrace())
            .filter(frame -> !"java.base".equals(frame.getModuleName()))
            .findFirst()
            .filter(frame -> !frame.getClassName().equals(JavaCall.class.getName()))
            .map(frame -> ", at " + frame)
            .orElse("");
    return new SluiceException(
            SqlState.EXTERNAL_ROUTINE_EXCEPTION, "function " + signature + " threw " + thrown)
        .context("Java function " + signature + place)
        .causedBy(thrown);
  }
}
