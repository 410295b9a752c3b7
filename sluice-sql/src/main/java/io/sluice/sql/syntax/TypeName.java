package io.sluice.sql.syntax;

import java.util.List;

/// A type as written, such as `character varying` with the modifier 10.
public record TypeName(String name, List<Integer> modifiers, int offset) {}
