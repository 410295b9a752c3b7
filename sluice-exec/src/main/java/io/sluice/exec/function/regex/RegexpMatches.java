package io.sluice.exec.function.regex;

import io.sluice.data.vector.VectorBuilder;
import io.sluice.exec.function.kernel.Arguments;
import io.sluice.exec.function.set.SetKernel;

/// `regexp_matches`: the groups of the first match, or with the flag `g` of each.
public final class RegexpMatches implements SetKernel {
  private final Patterns patterns = new Patterns(2, "", true);

  @Override
  public Reader open(Arguments in) {
    Search search = new Search(in);
    TextArrays arrays = new TextArrays(in.allocator());
    return new OneByOne() {
      private boolean hasEnded;

      @Override
      public void start(int row) {
        search.open(row, patterns.get(in, row));
        hasEnded = false;
      }

      @Override
      protected boolean appendNext(VectorBuilder out) {
        if (hasEnded || !search.next()) {
          return false;
        }
        Matches.groups(search, arrays.elements());
        arrays.finish(out);
        hasEnded = !search.regex().isGlobal();
        return true;
      }
    };
  }
}
