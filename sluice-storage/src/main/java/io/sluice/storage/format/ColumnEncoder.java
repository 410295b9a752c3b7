package io.sluice.storage.format;

import io.sluice.data.vector.SymbolTable;
import io.sluice.data.vector.TextEntries;
import io.sluice.storage.block.Block;
import io.sluice.storage.lane.Lane;
import io.sluice.storage.lane.PackedLane;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/// Writes one column as two sections: the data of its blocks, and a directory that describes them.
final class ColumnEncoder {
  private final Pieces data;
  private final FieldWriter directory = new FieldWriter();
  private @Nullable TextEntries dictionary;
  private @Nullable SymbolTable symbols;

  private ColumnEncoder(Pieces data) {
    this.data = data;
  }

  /// Adds the section with the data, and returns the directory.
  static ByteBuffer encode(Block[] blocks, Pieces pieces, FieldWriter footer) {
    ColumnEncoder encoder = new ColumnEncoder(pieces);
    for (Block block : blocks) {
      encoder.putBlock(block);
    }
    pieces.endSection(footer);
    return encoder.directory.buffer();
  }

  private void putBlock(Block block) {
    switch (block) {
      case Block.Lanes values -> {
        putTag(Layout.LANES | values.lanes().length << Layout.LANE_COUNT_SHIFT, false, block);
        for (Lane lane : values.lanes()) {
          putLane(lane);
        }
      }
      case Block.Dictionary coded -> {
        boolean isNew = coded.entries() != dictionary;
        putTag(Layout.DICTIONARY, isNew, block);
        if (isNew) {
          putDictionary(coded.entries());
        }
        putLane(coded.codes());
      }
      case Block.Strings strings -> {
        SymbolTable table = strings.symbols();
        putTag(
            table == null ? Layout.PLAIN_STRINGS : Layout.SYMBOL_STRINGS,
            table != null && !table.equals(symbols),
            block);
        if (table != null && !table.equals(symbols)) {
          putSymbols(table);
        }
        putLane(strings.starts());
        putLane(strings.lengths());
        directory.putCount(strings.data().byteSize());
        data.addData(strings.data());
      }
    }
  }

  private void putTag(int kind, boolean hasNewTable, Block block) {
    Lane nulls = block.nulls();
    directory.putByte(
        kind | (hasNewTable ? Layout.HAS_NEW_TABLE : 0) | (nulls == null ? 0 : Layout.HAS_NULLS));
    if (nulls != null) {
      putLane(nulls);
    }
  }

  private void putLane(Lane lane) {
    switch (lane) {
      case Lane.Constant(long value) -> {
        directory.putByte(Layout.CONSTANT);
        directory.putSigned(value);
      }
      case Lane.Sequence sequence -> {
        directory.putByte(Layout.SEQUENCE);
        directory.putSigned(sequence.first());
        directory.putSigned(sequence.step());
      }
      case Lane.Runs runs -> {
        putBounds(Layout.RUNS, lane);
        directory.putCount(runs.data().byteSize());
        data.addData(runs.data());
      }
      case PackedLane packed -> {
        putBounds(Layout.PACKED + packed.bits(), lane);
        data.addData(packed.data());
      }
    }
  }

  private void putBounds(int tag, Lane lane) {
    directory.putByte(tag);
    directory.putSigned(lane.min());
    directory.putCount(lane.max() - lane.min());
  }

  private void putDictionary(TextEntries entries) {
    dictionary = entries;
    int[] offsets = entries.offsets();
    directory.putCount(entries.count());
    for (int entry = 0; entry < entries.count(); entry++) {
      directory.putCount(offsets[entry + 1] - offsets[entry]);
    }
    directory.putBytes(entries.bytes(), offsets[0], offsets[entries.count()]);
  }

  private void putSymbols(SymbolTable table) {
    symbols = table;
    directory.putBytes(table.lengths(), 0, SymbolTable.CODE_COUNT);
    for (long symbol : table.symbols()) {
      directory.putLong(symbol);
    }
  }
}
