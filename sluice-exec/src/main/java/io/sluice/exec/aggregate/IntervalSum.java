package io.sluice.exec.aggregate;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.memory.Allocator;
import io.sluice.data.memory.Lease;
import io.sluice.data.type.Interval;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Values;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.VectorBuilder;
import io.sluice.data.vector.WideVector;

/// Sums of intervals, field by field.
final class IntervalSum extends Accumulator {
  private long[] months = {};
  private long[] days = {};
  private long[] micros = {};

  IntervalSum(Slot slot, Lease lease) {
    super(slot, lease);
  }

  @Override
  void addGroups(int from) {
    months = extend(months, from, 0);
    days = extend(days, from, 0);
    micros = extend(micros, from, 0);
  }

  @Override
  void merge(Chunk states, RowGroups groups) {
    WideVector values = (WideVector) states.column(0);
    try {
      for (int row = 0; row < states.rowCount(); row++) {
        Interval value = Values.getInterval(values, row);
        int group = groups.ids()[row];
        months[group] = Math.toIntExact(months[group] + value.months());
        days[group] = Math.toIntExact(days[group] + value.days());
        micros[group] = Math.addExact(micros[group], value.micros());
      }
    } catch (ArithmeticException overflow) {
      throw new SluiceException(SqlState.DATETIME_FIELD_OVERFLOW, "interval out of range")
          .at(slot.position().offset())
          .causedBy(overflow);
    }
  }

  @Override
  Vector[] copyStates(int from, int count, Allocator allocator) {
    VectorBuilder sums = VectorBuilder.of(slot.type(), allocator, count);
    for (int group = from; group < from + count; group++) {
      sums.appendValue(new Interval((int) months[group], (int) days[group], micros[group]));
    }
    return new Vector[] {sums.build()};
  }
}
