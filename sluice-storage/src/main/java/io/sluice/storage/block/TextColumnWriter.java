package io.sluice.storage.block;

import io.sluice.data.memory.Allocator;
import io.sluice.data.vector.CompressedTextVector;
import io.sluice.data.vector.TextEntries;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Vector;
import io.sluice.storage.lane.Lane;
import io.sluice.storage.memory.BlockSpace;
import io.sluice.storage.text.DictionaryBuilder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Encodes text with a dictionary while values repeat, and otherwise as strings.
///
/// The dictionary grows from block to block and lives on into the next segment, so segments share
/// one object once it has stopped growing.
final class TextColumnWriter extends ColumnWriter {
  /// A dictionary of this size is kept even if nothing repeats, since operators work faster on it.
  private static final int FEW_ENTRIES = 256;

  /// With fewer repeats than this, the column has more distinct values than a dictionary holds.
  private static final double MIN_REPEATED_SHARE = 0.08;

  private static final int ROWS_PER_ENTRY_THAT_PAY = 3;

  private record Coded(int rowCount, @Nullable Lane nulls, Lane codes) {}

  private final DictionaryBuilder dictionary;
  private final StringsWriter strings;

  /// The blocks that wait for their dictionary's final form, and the entries that they need.
  private final List<Coded> coded = new ArrayList<>();

  private int entriesInUse;
  private long codedValues;
  private boolean triesDictionary = true;

  TextColumnWriter(Encoders encoders) {
    super(encoders.lanes());
    dictionary = new DictionaryBuilder(encoders.allocator());
    strings = new StringsWriter(encoders);
  }

  @Override
  public void write(Vector vector, int rowCount, BlockSpace space, Allocator temporary) {
    Lane nulls = lanes.writeNulls(vector.nulls(), rowCount, space);
    if (vector instanceof CompressedTextVector compressed) {
      completeCodedBlocks(space);
      blocks.add(strings.writeAsItIs(compressed, nulls, rowCount, space, temporary));
      return;
    }
    TextVector text = (TextVector) vector;
    while (triesDictionary) {
      long[] codes = temporary.longs(rowCount);
      if (encode(text, rowCount, codes)) {
        coded.add(new Coded(rowCount, nulls, lanes.write(codes, rowCount, space)));
        return;
      }
      // A dictionary that paid for itself before it filled up gets a successor.
      triesDictionary = codedValues > (long) ROWS_PER_ENTRY_THAT_PAY * entriesInUse;
      completeCodedBlocks(space);
      dictionary.clear();
      entriesInUse = 0;
      codedValues = 0;
    }
    blocks.add(strings.write(text, nulls, rowCount, space, temporary));
  }

  @Override
  public Block[] endSegment(BlockSpace space) {
    completeCodedBlocks(space);
    triesDictionary = true;
    strings.endSegment();
    return super.endSegment(space);
  }

  private boolean encode(TextVector text, int rowCount, long[] codes) {
    if (!dictionary.encode(text, rowCount, codes)) {
      return false;
    }
    long values = codedValues + rowCount;
    for (int row = 0; text.nulls() != null && row < rowCount; row++) {
      values -= text.isNull(row) ? 1 : 0;
    }
    if (dictionary.count() > Math.max(FEW_ENTRIES, values * (1 - MIN_REPEATED_SHARE))) {
      return false;
    }
    codedValues = values;
    entriesInUse = dictionary.count();
    return true;
  }

  private void completeCodedBlocks(BlockSpace space) {
    if (coded.isEmpty()) {
      return;
    }
    TextEntries entries = dictionary.snapshot(entriesInUse);
    space.chargeHeap(entries.bytes().length + (long) Integer.BYTES * entries.count());
    for (Coded block : coded) {
      blocks.add(new Block.Dictionary(block.rowCount(), block.nulls(), block.codes(), entries));
    }
    coded.clear();
  }
}
