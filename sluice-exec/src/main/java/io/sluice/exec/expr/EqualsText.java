package io.sluice.exec.expr;

import io.sluice.data.text.Utf8;
import io.sluice.data.vector.CompressedTextVector;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Vector;
import java.util.Arrays;

/// Compares a text column with a constant. Of compressed text it decodes only the rows that have
/// the constant's length, and whose first symbol begins it.
///
/// @param body the comparison, which reads no other column
record EqualsText(int slot, TextVector constant, Node body) implements Node {
  @Override
  public Vector evaluate(Rows rows) {
    return body.evaluate(rows);
  }

  @Override
  public int select(Rows rows, int[] selected) {
    if (!(rows.stored(slot) instanceof CompressedTextVector text)
        || constant.byteCount(0, 1) == 0) {
      return body.select(rows, selected);
    }
    int[] candidates = rows.scratch().ints(rows.count());
    int count = selectCandidates(text, rows.count(), candidates);
    if (count == 0) {
      return 0;
    }
    if (count > rows.count() / 2) {
      return body.select(rows, selected);
    }
    Rows few = rows.unrelated(count);
    few.keep(slot, text.gather(candidates, count, rows.scratch()));
    int found = body.select(few, selected);
    for (int i = 0; i < found; i++) {
      selected[i] = candidates[selected[i]];
    }
    return found;
  }

  private int selectCandidates(CompressedTextVector text, int rowCount, int[] candidates) {
    long length = constant.byteCount(0, 1);
    int count = 0;
    for (int row = 0; row < rowCount; row++) {
      long difference = text.lengths()[row] - length;
      candidates[count] = row;
      count += (int) (~(difference | -difference) >>> 63);
    }
    int start = constant.start(0);
    long firstBytes = Utf8.word(Arrays.copyOfRange(constant.bytes(), start, start + Long.BYTES), 0);
    int kept = 0;
    for (int i = 0; i < count; i++) {
      int row = candidates[i];
      candidates[kept] = row;
      kept +=
          text.symbols().mayBegin(text.encoded().bytes()[text.encoded().start(row)], firstBytes)
              ? 1
              : 0;
    }
    return kept;
  }
}
