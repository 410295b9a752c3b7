package io.sluice.sql.syntax;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.plan.DeepStack;
import java.util.function.Supplier;

/// Counts levels of nesting, so that no stage that recurses over a statement overflows its stack.
public final class Nesting {
  public static final int MAX_LEVELS = 1000;

  /// What even a stack of 256 kB has room for.
  private static final int SHALLOW_LEVELS = 48;

  private int depth;
  private int deepest;

  public void enter(int levels, int offset) {
    reach(levels, offset);
    depth += levels;
  }

  public void leave(int levels) {
    depth -= levels;
  }

  /// Counts levels that lie below the present one, but that are not walked now.
  public void reach(int levels, int offset) {
    if (depth + levels > MAX_LEVELS) {
      throw new SluiceException(
              SqlState.STATEMENT_TOO_COMPLEX,
              "statement is too complex: it nests more than " + MAX_LEVELS + " levels deep")
          .hint("Subqueries, views, joins and chained operators each count as a level.")
          .at(offset);
    }
    if (depth + levels > SHALLOW_LEVELS) {
      DeepStack.require();
    }
    deepest = Math.max(deepest, depth + levels);
  }

  /// A result, and how many levels below the present one its making reached.
  public record Measured<T>(T result, int levels) {}

  public <T> Measured<T> measure(Supplier<T> work) {
    int before = deepest;
    deepest = depth;
    Measured<T> measured = new Measured<>(work.get(), deepest - depth);
    deepest = Math.max(before, deepest);
    return measured;
  }
}
