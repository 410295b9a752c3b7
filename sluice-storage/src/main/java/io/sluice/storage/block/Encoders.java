package io.sluice.storage.block;

import io.sluice.data.memory.Allocator;
import io.sluice.storage.lane.LaneWriter;
import io.sluice.storage.text.SymbolEncoder;
import org.jspecify.annotations.Nullable;

/// The working memory that the columns of one task take turns with.
public final class Encoders {
  private final Allocator allocator;
  private final LaneWriter lanes;
  private @Nullable SymbolEncoder symbols;

  public Encoders(Allocator allocator) {
    this.allocator = allocator;
    lanes = new LaneWriter(allocator);
  }

  Allocator allocator() {
    return allocator;
  }

  LaneWriter lanes() {
    return lanes;
  }

  SymbolEncoder symbols() {
    if (symbols == null) {
      symbols = new SymbolEncoder(allocator);
    }
    return symbols;
  }
}
