package io.sluice.exec.function.kernel;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.constant.ConstantDescs;
import java.lang.invoke.MethodHandles;

/// Defines hidden copies of a class of this package, in each of which one value is a constant.
final class HiddenCopies<T> {
  private final byte[] template;
  private final Class<T> shape;

  HiddenCopies(Class<? extends T> template, Class<T> shape) {
    this.shape = shape;
    try (InputStream in = template.getResourceAsStream(template.getSimpleName() + ".class")) {
      this.template = requireNonNull(in).readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /// The copy's class is unloaded once nothing refers to the instance.
  T newInstance(Object constant) {
    try {
      return MethodHandles.lookup()
          .defineHiddenClassWithClassData(template, constant, true)
          .lookupClass()
          .asSubclass(shape)
          .getDeclaredConstructor()
          .newInstance();
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("cannot copy a loop template", e);
    }
  }

  /// For a copy to read its constant.
  static <C> C constant(MethodHandles.Lookup own, Class<C> type) {
    try {
      return MethodHandles.classData(own, ConstantDescs.DEFAULT_NAME, type);
    } catch (IllegalAccessException e) {
      throw new LinkageError("a class may read its own data", e);
    }
  }
}
