package io.sluice.plan.function;

import org.jspecify.annotations.Nullable;

/// A function that the binder supplies for one statement. Values are boxed as
/// [io.sluice.data.type.TypeKind] says. Thread-safe.
@FunctionalInterface
public interface Computation {
  @Nullable Object apply(@Nullable Object[] arguments);
}
