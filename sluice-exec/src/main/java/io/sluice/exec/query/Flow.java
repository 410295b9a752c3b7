package io.sluice.exec.query;

import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.Chunk;
import io.sluice.exec.expr.FilterOperator;
import io.sluice.exec.pipeline.Branch;
import io.sluice.exec.pipeline.Gate;
import io.sluice.exec.pipeline.Junction;
import io.sluice.exec.pipeline.Outlet;
import io.sluice.exec.spi.ForwardingStage;
import io.sluice.exec.spi.Operator;
import io.sluice.exec.spi.QueryContext;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiFunction;

/// The rows of one plan node: one or more open routes, in the order of their rows, whose chunks all
/// have these columns.
record Flow(List<Route> routes, List<Column> columns) {
  Flow(Route route, List<Column> columns) {
    this(List.of(route), columns);
  }

  Flow through(Operator operator, List<Column> output) {
    routes.forEach(route -> route.branch.append(operator));
    return new Flow(routes, output);
  }

  /// Picks, repeats and orders columns, without touching their values.
  Flow select(List<Column> wanted) {
    if (wanted.equals(columns)) {
      return this;
    }
    int[] indexes = wanted.stream().mapToInt(columns::indexOf).toArray();
    return mapped((chunk, _) -> chunk.select(indexes), wanted);
  }

  /// Makes the values of some columns readable. The others stay as storage had them.
  Flow decompressed(Collection<Column> read) {
    int[] indexes =
        read.stream()
            .filter(column -> column.type().lanes() == 0)
            .mapToInt(columns::indexOf)
            .filter(index -> index >= 0)
            .toArray();
    return indexes.length == 0
        ? this
        : mapped((chunk, scratch) -> chunk.decompress(indexes, scratch), columns);
  }

  Flow decompressed() {
    return decompressed(columns);
  }

  Flow countedBy(LongAdder rows) {
    return mapped(
        (chunk, _) -> {
          rows.add(chunk.rowCount());
          return chunk;
        },
        columns);
  }

  Flow filtered(Expr predicate, List<Column> output, QueryContext query) {
    return through(new FilterOperator(predicate, columns, output, query), output);
  }

  Flow mapped(BiFunction<Chunk, Scratch, Chunk> mapper, List<Column> output) {
    return through(
        (task, following) ->
            new ForwardingStage(following) {
              @Override
              public void push(Chunk chunk) {
                next.push(mapper.apply(chunk, task.scratch()));
              }
            },
        output);
  }

  int laneCount() {
    return routes.stream().mapToInt(route -> route.branch.laneCount()).sum();
  }

  Flow renamed(List<Column> names) {
    return new Flow(routes, names);
  }

  /// What an exchange needs to keep these rows in order, if it must.
  Intake intakeOfExchange(boolean mustKeepOrder) {
    if (!mustKeepOrder) {
      return Intake.UNORDERED;
    }
    return routes.size() == 1 && routes.getFirst().isSequential ? Intake.SERIAL : Intake.BATCHED;
  }

  /// Ends every route at the outlet, and returns the gate that opens when that has finished.
  Gate endAt(Outlet outlet, Intake intake, Route.Ending ending) {
    for (int i = 0; i < routes.size(); i++) {
      Route route = routes.get(i);
      route.intake = intake;
      route.ending = ending;
      route.isFirst = i == 0;
      if (intake == Intake.SERIAL) {
        route.maxTasks = 1;
      }
      // A later lane that started sooner would only fill the staging budget.
      if (i > 0 && intake != Intake.UNORDERED) {
        Branch previous = routes.get(i - 1).branch;
        route.after(intake == Intake.SERIAL ? previous.ended() : previous.handedOut());
      }
    }
    List<Branch> branches = routes.stream().map(route -> route.branch).toList();
    return new Junction(branches, outlet, intake == Intake.BATCHED).finished();
  }
}
