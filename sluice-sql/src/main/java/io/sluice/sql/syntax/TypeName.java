package io.sluice.sql.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// A type as written, such as `character varying` with the modifier 10.
public record TypeName(
    String name, List<Integer> modifiers, @Nullable Fields fields, boolean isArray, int offset) {
  /// An interval's `first TO last`. For a single field they are the same.
  public record Fields(String first, String last) {}

  public TypeName(String name, List<Integer> modifiers, int offset) {
    this(name, modifiers, null, false, offset);
  }

  public TypeName array() {
    return new TypeName(name, modifiers, fields, true, offset);
  }
}
