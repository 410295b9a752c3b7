package io.sluice.exec.function.set;

import io.sluice.data.text.Utf8;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.TextVectorBuilder;
import io.sluice.data.vector.VectorBuilder;
import io.sluice.exec.function.kernel.Arguments;
import io.sluice.exec.function.text.ByteSearch;
import java.util.Arrays;

/// The fields of a text between its delimiters. A NULL delimiter splits it into characters, and a
/// field that equals the third argument is NULL.
public final class Splitter implements SetKernel {
  @Override
  public boolean isStrict() {
    return false;
  }

  @Override
  public Reader open(Arguments in) {
    TextVector text = in.text(0);
    TextVector delimiter = in.text(1);
    return new OneByOne() {
      private int row;
      private int next;
      private boolean hasMore;

      @Override
      public void start(int row) {
        this.row = row;
        next = text.start(row);
        hasMore = !text.isNull(row) && next < text.end(row);
      }

      @Override
      protected boolean appendNext(VectorBuilder out) {
        if (!hasMore) {
          return false;
        }
        int start = next;
        int end = advance();
        if (in.size() > 2 && spells(in.text(2), start, end)) {
          out.appendNull();
        } else {
          ((TextVectorBuilder) out).appendBytes(text.bytes(), start, end);
        }
        return true;
      }

      // Passes a field and its delimiter, and returns where the field ends.
      private int advance() {
        int last = text.end(row);
        if (delimiter.isNull(row)) {
          next = Utf8.skip(text.bytes(), next, last, 1);
          hasMore = next < last;
          return next;
        }
        int width = delimiter.end(row) - delimiter.start(row);
        int found = width == 0 ? -1 : ByteSearch.indexOf(text.bytes(), next, last, delimiter, row);
        hasMore = found >= 0;
        next = found + width;
        return hasMore ? found : last;
      }

      private boolean spells(TextVector word, int start, int end) {
        return !word.isNull(row)
            && Arrays.equals(
                text.bytes(), start, end, word.bytes(), word.start(row), word.end(row));
      }
    };
  }
}
