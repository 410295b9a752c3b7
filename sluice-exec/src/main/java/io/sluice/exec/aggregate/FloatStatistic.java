package io.sluice.exec.aggregate;

import io.sluice.data.memory.Scratch;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.LaneVectorBuilder;
import io.sluice.data.vector.Vector;
import io.sluice.exec.aggregate.FloatMoments.Sums;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;

/// A result of [FloatMoments], which is NULL without rows and where it is not defined.
record FloatStatistic(Predicate<Sums> isDefined, ToDoubleFunction<Sums> value) {
  static Method method(Predicate<Sums> isDefined, ToDoubleFunction<Sums> value) {
    FloatStatistic statistic = new FloatStatistic(isDefined, value);
    return new Method.Folded(
        List.of(Fold.MOMENTS),
        (_, slots, task) ->
            states -> statistic.compute(slots.getFirst().columnsOf(states), task.scratch()));
  }

  private Vector compute(Chunk states, Scratch scratch) {
    LaneVectorBuilder results = new LaneVectorBuilder(SqlType.DOUBLE, scratch, states.rowCount());
    for (int row = 0; row < states.rowCount(); row++) {
      Sums sums = Sums.of(states, row);
      if (states.column(0).isNull(row) || !isDefined.test(sums)) {
        results.appendNull();
      } else {
        results.appendDouble(value.applyAsDouble(sums));
      }
    }
    return results.build();
  }
}
