package io.sluice.plan.catalog;

import java.util.Set;

/// What can be granted, in the order in which PostgreSQL lists it.
public enum Privilege {
  INSERT('a'),
  SELECT('r'),
  UPDATE('w'),
  DELETE('d'),
  TRUNCATE('D'),
  USAGE('U'),
  CREATE('C');

  /// Views have them too.
  public static final Set<Privilege> OF_TABLES = Set.of(INSERT, SELECT, UPDATE, DELETE, TRUNCATE);

  public static final Set<Privilege> OF_SEQUENCES = Set.of(SELECT, UPDATE, USAGE);
  public static final Set<Privilege> OF_SCHEMAS = Set.of(USAGE, CREATE);

  private final char letter;

  Privilege(char letter) {
    this.letter = letter;
  }

  public static Set<Privilege> of(Definition relation) {
    return switch (relation) {
      case TableDefinition _, ViewDefinition _ -> OF_TABLES;
      case SequenceDefinition _ -> OF_SEQUENCES;
      case FunctionDefinition _ -> Set.of();
    };
  }

  /// As in PostgreSQL's `aclitem`.
  public char letter() {
    return letter;
  }
}
