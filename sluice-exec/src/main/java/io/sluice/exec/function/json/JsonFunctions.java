package io.sluice.exec.function.json;

import io.sluice.exec.function.scalar.Overloads;

/// Declares the functions of JSON.
public final class JsonFunctions {
  private JsonFunctions() {}

  public static void declare(String name, Overloads f) {}
}
