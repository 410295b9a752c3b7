package io.sluice.exec.expr;

import static java.util.Objects.requireNonNull;

import io.sluice.data.error.SluiceException;
import io.sluice.data.type.SessionClock;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Vector;
import io.sluice.exec.function.kernel.Arguments;
import io.sluice.exec.function.kernel.Kernel;
import io.sluice.exec.function.kernel.Loops;
import io.sluice.exec.function.scalar.Comparer;
import io.sluice.exec.function.scalar.ValueSet;
import java.util.List;

/// One step of an expression. It never runs on no rows, so it raises only what some row causes.
interface Node {
  Vector evaluate(Rows rows);

  /// Writes the rows where a boolean node is true, in ascending order, and returns their number.
  default int select(Rows rows, int[] selected) {
    return Loops.selectTrue((LongVector) evaluate(rows), rows.count(), selected);
  }

  record Input(int slot) implements Node {
    @Override
    public Vector evaluate(Rows rows) {
      return requireNonNull(rows.find(slot));
    }
  }

  /// An input column for those who can take its text compressed.
  record Stored(int slot) implements Node {
    @Override
    public Vector evaluate(Rows rows) {
      return rows.stored(slot);
    }
  }

  /// A subexpression that occurs more than once.
  record Shared(int slot, Node body) implements Node {
    @Override
    public Vector evaluate(Rows rows) {
      Vector result = rows.find(slot);
      if (result == null) {
        result = body.evaluate(rows);
        rows.keep(slot, result);
      }
      return result;
    }
  }

  /// Fills a slot for the body to read.
  record Let(int slot, Node value, Node body) implements Node {
    @Override
    public Vector evaluate(Rows rows) {
      rows.keep(slot, value.evaluate(rows));
      return body.evaluate(rows);
    }
  }

  /// A function or a cast, whose errors point at `offset` in the statement.
  record Call(
      Kernel kernel,
      List<Node> arguments,
      List<SqlType> argumentTypes,
      SqlType type,
      int offset,
      SessionClock clock)
      implements Node {
    @Override
    public Vector evaluate(Rows rows) {
      Vector[] vectors = new Vector[arguments.size()];
      for (int i = 0; i < vectors.length; i++) {
        vectors[i] = arguments.get(i).evaluate(rows);
      }
      try {
        return kernel.apply(
            new Arguments(
                vectors,
                argumentTypes,
                type,
                rows.count(),
                rows.scratch(),
                clock,
                rows.workspace().checkpoint()));
      } catch (SluiceException e) {
        throw e.at(offset);
      }
    }
  }

  record Compare(Comparer comparer, Node left, Node right) implements Node {
    @Override
    public Vector evaluate(Rows rows) {
      return comparer.evaluate(
          left.evaluate(rows), right.evaluate(rows), rows.count(), rows.scratch());
    }

    @Override
    public int select(Rows rows, int[] selected) {
      return comparer.select(
          left.evaluate(rows), right.evaluate(rows), rows.count(), rows.scratch(), selected);
    }
  }

  record InSet(Node value, ValueSet set) implements Node {
    @Override
    public Vector evaluate(Rows rows) {
      return set.contains(value.evaluate(rows), rows.count(), rows.scratch());
    }
  }

  record Not(Node input) implements Node {
    @Override
    public Vector evaluate(Rows rows) {
      LongVector flags = (LongVector) input.evaluate(rows);
      long[] negated =
          Loops.mapAll((flag, one) -> flag ^ one, flags, 1, rows.count(), rows.scratch());
      return new LongVector(negated, flags.nulls(), 0, 1);
    }
  }

  record IsNull(Node input) implements Node {
    @Override
    public Vector evaluate(Rows rows) {
      boolean[] nulls = input.evaluate(rows).nulls();
      long[] flags = rows.scratch().longs(rows.count());
      for (int row = 0; row < rows.count(); row++) {
        flags[row] = nulls != null && nulls[row] ? 1 : 0;
      }
      return new LongVector(flags, null, 0, 1);
    }
  }
}
