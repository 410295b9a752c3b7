package io.sluice.engine.function;

/// Where a program adds Java functions to a database. A JDBC connection unwraps to it.
///
/// All sessions see them, whatever their search path, and no transaction undoes them.
public interface JavaFunctions {
  /// Adds the function, or replaces one of the same name, parameters and result type.
  ///
  /// @throws io.sluice.data.error.SluiceException if one of its classes has no SQL type, or its
  ///   signature is taken
  void register(JavaFunction function);
}
