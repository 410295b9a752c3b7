package io.sluice.exec.query;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.LongVector;
import io.sluice.exec.spi.ForwardingStage;
import io.sluice.exec.spi.Stage;
import io.sluice.plan.Plan;
import java.util.function.LongPredicate;

/// Marks rows as deleted, and passes on those that the statement had not deleted yet.
final class DeleteStage extends ForwardingStage {
  private final int idColumn;
  private final Plan.Repeats repeats;
  private final LongPredicate deleter;
  private final Scratch scratch;

  DeleteStage(
      int idColumn, Plan.Repeats repeats, LongPredicate deleter, Scratch scratch, Stage next) {
    super(next);
    this.idColumn = idColumn;
    this.repeats = repeats;
    this.deleter = deleter;
    this.scratch = scratch;
  }

  @Override
  public void push(Chunk chunk) {
    LongVector ids = (LongVector) chunk.column(idColumn);
    int[] kept = scratch.ints(chunk.rowCount());
    int count = 0;
    for (int row = 0; row < chunk.rowCount(); row++) {
      if (ids.isNull(row) || deleter.test(ids.values()[row])) {
        kept[count++] = row;
      } else if (repeats == Plan.Repeats.FAIL) {
        throw new SluiceException(
                SqlState.CARDINALITY_VIOLATION, "MERGE command cannot affect row a second time")
            .hint("Ensure that not more than one source row matches any one target row.");
      }
    }
    if (count > 0) {
      next.push(count == chunk.rowCount() ? chunk : chunk.gather(kept, count, scratch));
    }
  }
}
