package io.sluice.exec.function.array;

import io.sluice.exec.function.scalar.Overloads;

/// Declares the functions of arrays.
public final class ArrayFunctions {
  private ArrayFunctions() {}

  public static void declare(String name, Overloads f) {}
}
