package io.sluice.plan;

import io.sluice.plan.JoinTerms.Input;
import io.sluice.plan.JoinTerms.Move;
import io.sluice.plan.JoinTerms.SkewSource;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A stream of a join whose ways the data nodes settle together while the query runs. Such a join
/// has one below each input, even if that is planned to stay, and may have one above it.
///
/// @param keys what the rows are hashed on, whenever they meet by key
public record JoinRouting(Role role, List<Column> keys, JoinTerms terms) implements Routing {
  public enum Role {
    PROBE,
    BUILD,
    /// Brings the joined rows to where the planned way would have left them.
    RESULT
  }

  @Override
  public List<Column> reads() {
    return keys;
  }

  public Move planned() {
    return terms.planned().of(role);
  }

  /// Whether the plan has no use for the stream, unless the query turns out otherwise.
  public boolean isDormant() {
    return planned() == Move.STAY && !copiesKnownKeys();
  }

  /// The type of the stream as planned.
  public String label() {
    if (role == Role.RESULT) {
      return planned().label();
    }
    Input own = terms.input(role);
    boolean isHashed = planned() == Move.REDISTRIBUTE;
    return planned()
        .label(
            isHashed && !own.skew().knownKeys().isEmpty(),
            copiesKnownKeys(),
            isHashed && own.skew().expectsLocalNulls());
  }

  /// What told the planner that this stream's rows are skewed, if anything did.
  public @Nullable SkewSource plannedSkew() {
    return role == Role.RESULT || planned() != Move.REDISTRIBUTE
        ? null
        : terms.input(role).skew().source();
  }

  private boolean copiesKnownKeys() {
    Role other = role == Role.PROBE ? Role.BUILD : Role.PROBE;
    return role != Role.RESULT
        && terms.planned().of(other) == Move.REDISTRIBUTE
        && !terms.input(other).skew().knownKeys().isEmpty();
  }
}
