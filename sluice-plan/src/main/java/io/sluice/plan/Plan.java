package io.sluice.plan;

import io.sluice.plan.catalog.FileTarget;
import io.sluice.plan.catalog.Relation;
import io.sluice.plan.catalog.TableDefinition;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A relational operator with its inputs. A plan is a tree: no node object stands in it twice.
///
/// The binder's plan may hold subqueries and distinct aggregates, has its join conditions in the
/// residual, and has no streams. The planner's is what the executor runs.
public sealed interface Plan {
  List<Column> output();

  List<Plan> inputs();

  sealed interface Leaf extends Plan {
    @Override
    default List<Plan> inputs() {
      return List.of();
    }
  }

  /// Unless it says otherwise, it puts out its input's columns.
  sealed interface Unary extends Plan {
    Plan input();

    @Override
    default List<Column> output() {
      return input().output();
    }

    @Override
    default List<Plan> inputs() {
      return List.of(input());
    }
  }

  /// The ordinal of a `bigint` that tells a table's rows apart within one statement.
  int ROW_ID = -1;

  /// The ordinal of an `integer`: the number, from 1, of the data node that holds the row.
  int NODE_ID = -2;

  /// Reads the relation's columns at the ordinals, among which may be [#ROW_ID] and [#NODE_ID]. The
  /// executor pushes a [Filter] right above it into the scan.
  record Scan(Relation relation, String alias, List<Column> output, List<Integer> ordinals)
      implements Leaf {}

  /// `generate_series`, with both ends included. The step is not zero.
  record Series(Column column, long start, long stop, long step) implements Leaf {
    @Override
    public List<Column> output() {
      return List.of(column);
    }

    /// At most [Long#MAX_VALUE], which no statement lives to reach.
    public long rowCount() {
      if (step > 0 ? start > stop : start < stop) {
        return 0;
      }
      long steps = Long.divideUnsigned(step > 0 ? stop - start : start - stop, Math.abs(step));
      return steps < 0 || steps == Long.MAX_VALUE ? Long.MAX_VALUE : steps + 1;
    }
  }

  /// Rows of expressions that read no column. There may be no rows, or no columns.
  record Values(List<Column> output, List<List<Expr>> rows) implements Leaf {}

  /// Reads the `sources` of an enclosing [With]'s definition, under new identities.
  record CteScan(int cteId, String name, List<Column> output, List<Column> sources)
      implements Leaf {}

  /// Reads what the previous round of the enclosing [Recursive] put out. The columns line up with
  /// that node's, and have their very types.
  record WorkScan(int cteId, String name, List<Column> output) implements Leaf {}

  /// Keeps the rows whose predicate is true. Its conjuncts are tried in order.
  record Filter(Plan input, Expr predicate) implements Unary {}

  /// Puts out exactly its assignments. A column passes through by being assigned to itself.
  record Project(Plan input, List<Assignment> assignments) implements Unary {
    @Override
    public List<Column> output() {
      return assignments.stream().map(Assignment::column).toList();
    }
  }

  record Assignment(Column column, Expr value) {
    public static Assignment identity(Column column) {
      return new Assignment(column, column.ref());
    }
  }

  /// Rows match when all keys are equal and the residual is true. Without keys it is a nested loop.
  ///
  /// In the binder's plan, the right input of an inner or left join may read the left's columns:
  /// that is `LATERAL`.
  ///
  /// @param mark the extra boolean column of the mark kinds
  record Join(
      JoinKind kind,
      Plan left,
      Plan right,
      List<JoinKey> keys,
      Expr residual,
      @Nullable Column mark)
      implements Plan {
    @Override
    public List<Column> output() {
      List<Column> output = new ArrayList<>(kind.outputsLeft() ? left.output() : List.of());
      if (kind.outputsRight()) {
        output.addAll(right.output());
      }
      if (mark != null) {
        output.add(mark);
      }
      return output;
    }

    @Override
    public List<Plan> inputs() {
      return List.of(left, right);
    }
  }

  /// The columns are held alike: both integers, both strings, or of the very same type.
  record JoinKey(Column left, Column right, boolean nullsEqual) {}

  /// Puts out the keys, then each call's output or, in the partial phase, its states. Without keys
  /// it puts out exactly one row; without calls it is `DISTINCT`.
  record Aggregate(Plan input, List<Column> keys, List<AggregateCall> calls, Phase phase)
      implements Unary {
    @Override
    public List<Column> output() {
      List<Column> output = new ArrayList<>(keys);
      for (AggregateCall call : calls) {
        output.addAll(phase == Phase.PARTIAL ? call.states() : List.of(call.output()));
      }
      return output;
    }
  }

  enum Phase {
    SINGLE,
    /// May put out a group more than once.
    PARTIAL,
    FINAL
  }

  /// Groups by each set in turn. Only the binder's plan has it.
  ///
  /// @param groupedKeys line up with the keys, and are NULL in the sets that lack them
  /// @param sets indexes into the keys; a set may repeat
  /// @param setIndex an `integer` that says which set a row is of, counted from 0
  record GroupingSets(
      Plan input,
      List<Column> keys,
      List<Column> groupedKeys,
      List<List<Integer>> sets,
      Column setIndex,
      List<AggregateCall> calls)
      implements Unary {
    @Override
    public List<Column> output() {
      List<Column> output = new ArrayList<>(groupedKeys);
      output.add(setIndex);
      calls.forEach(call -> output.add(call.output()));
      return output;
    }
  }

  /// Appends each call's output. Without a partition, the rows come out in the window's order.
  ///
  /// @param sequence a `bigint` that orders peers among themselves, and leaves them peers
  record Window(
      Plan input,
      List<Column> partition,
      List<SortKey> order,
      @Nullable Column sequence,
      List<WindowCall> calls)
      implements Unary {
    @Override
    public List<Column> output() {
      List<Column> output = new ArrayList<>(input.output());
      calls.forEach(call -> output.add(call.output()));
      return output;
    }

    public List<Column> reads() {
      List<Column> reads = new ArrayList<>(partition);
      order.forEach(key -> reads.add(key.column()));
      if (sequence != null) {
        reads.add(sequence);
      }
      calls.forEach(call -> reads.addAll(call.reads()));
      return reads;
    }
  }

  /// Repeats each row, in order, for every row of the longest of its calls' sets, and appends their
  /// values. Shorter sets are filled with NULL. Every call counts, whether or not it is read.
  ///
  /// @param ordinality a `bigint` that counts from 1 for each input row
  record Expand(Plan input, List<SetCall> calls, @Nullable Column ordinality) implements Unary {
    @Override
    public List<Column> output() {
      List<Column> output = new ArrayList<>(input.output());
      calls.forEach(call -> output.add(call.output()));
      if (ordinality != null) {
        output.add(ordinality);
      }
      return output;
    }
  }

  /// With a limit, only that many first rows are put out: a top-N.
  record Sort(Plan input, List<SortKey> keys, long limit) implements Unary {}

  record Limit(Plan input, long count, long offset) implements Unary {}

  /// The limit of a [Sort] or the count of a [Limit] that has none.
  long UNLIMITED = Long.MAX_VALUE;

  /// `row_number() OVER ()`: appends a `bigint` that counts rows in their order.
  record RowNumber(Plan input, Column column) implements Unary {
    @Override
    public List<Column> output() {
      List<Column> output = new ArrayList<>(input.output());
      output.add(column);
      return output;
    }
  }

  /// The inputs, one after another. `sources` has each input's columns, of the output's very types.
  record UnionAll(List<Plan> inputs, List<List<Column>> sources, List<Column> output)
      implements Plan {}

  /// The seed's rows, and then those of the step, round after round until one gives none. The step
  /// holds exactly one [WorkScan] of this id. Both lists of sources have the output's very types.
  ///
  /// @param isDistinct whether a row that has come before is dropped
  record Recursive(
      int cteId,
      String name,
      Plan seed,
      List<Column> seedSources,
      Plan step,
      List<Column> stepSources,
      List<Column> output,
      boolean isDistinct)
      implements Plan {
    @Override
    public List<Plan> inputs() {
      return List.of(seed, step);
    }
  }

  /// Runs `definition` once, on `site`, for the [CteScan]s in `body`. One that holds a [Write] runs
  /// to its end whether or not it is read.
  record With(
      int cteId,
      String name,
      Materialization materialization,
      Site site,
      Plan definition,
      Plan body)
      implements Plan {
    @Override
    public List<Column> output() {
      return body.output();
    }

    @Override
    public List<Plan> inputs() {
      return List.of(definition, body);
    }
  }

  /// What the statement asked for. The planner inlines a CTE or leaves it as a [With].
  enum Materialization {
    DEFAULT,
    ALWAYS,
    NEVER
  }

  /// Runs its input on `senders` and moves the rows to the nodes that run its parent.
  record Stream(Plan input, Site senders, Routing routing) implements Unary {}

  /// Every data node has all the input's rows, and keeps only its share: those whose key's hash it
  /// owns or, without keys, every so many batches.
  record Share(Plan input, List<Column> keys) implements Unary {}

  /// Changes a table, for every row of its input. With `returning`, the rows pass on.
  sealed interface Write extends Unary {
    TableDefinition table();

    boolean returning();

    @Override
    default List<Column> output() {
      return returning() ? input().output() : List.of();
    }
  }

  /// Removes the rows with the ids. A row whose id is NULL only passes on. An update is an [Insert]
  /// above one of these.
  record Delete(Plan input, TableDefinition table, Column rowId, Repeats repeats, boolean returning)
      implements Write {}

  /// What a [Delete] does with a row that the statement has deleted already.
  enum Repeats {
    /// It does not pass on.
    SKIP,
    /// Raises 21000.
    FAIL
  }

  /// Appends rows to a table. `columns` line up with the table's and have their very types.
  record Insert(
      Plan input, TableDefinition table, List<Column> columns, boolean returning, RowChecks checks)
      implements Write {
    /// The binder adds the checks last. What rebuilds an insert after that must keep them.
    public Insert(Plan input, TableDefinition table, List<Column> columns, boolean returning) {
      this(input, table, columns, returning, RowChecks.NONE);
    }

    public Insert with(RowChecks others) {
      return new Insert(input, table, columns, returning, others);
    }
  }

  /// `COPY TO`. A column may be listed twice.
  record Export(Plan input, List<Column> columns, List<String> names, FileTarget target)
      implements Unary {
    @Override
    public List<Column> output() {
      return List.of();
    }
  }

  /// The client's result. A column may be listed twice.
  record Output(Plan input, List<Column> output, List<String> names) implements Unary {}
}
