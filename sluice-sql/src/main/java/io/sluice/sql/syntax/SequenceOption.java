package io.sluice.sql.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// An option of a sequence or an identity column.
public sealed interface SequenceOption {
  int offset();

  enum Quantity {
    INCREMENT,
    MINVALUE,
    MAXVALUE,
    START,
    RESTART,
    CACHE
  }

  /// @param number none after `NO`, and for a bare `RESTART`
  record Amount(Quantity quantity, @Nullable String number, int offset) implements SequenceOption {}

  record As(TypeName type, int offset) implements SequenceOption {}

  record Cycle(boolean cycles, int offset) implements SequenceOption {}

  /// @param column with its table's name before it, or `none`
  record OwnedBy(List<Name> column, int offset) implements SequenceOption {}

  /// `SEQUENCE NAME`.
  record Named(List<Name> name, int offset) implements SequenceOption {}
}
