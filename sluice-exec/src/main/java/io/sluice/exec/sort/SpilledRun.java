package io.sluice.exec.sort;

import io.sluice.data.memory.Allocator;
import io.sluice.data.vector.Chunk;
import io.sluice.exec.rows.RowBuffer;
import io.sluice.exec.rows.Rows;
import io.sluice.exec.spill.SpilledRows;
import io.sluice.plan.Column;
import java.util.ArrayList;
import java.util.List;

/// Rows in order on disk, in small blocks. The keys of each block's first row, its *fence*, are on
/// disk once more, so that a merge can be planned without reading the blocks.
///
/// @param fences where the chunks of fences lie in the file
record SpilledRun(SpilledRows file, List<Block> blocks, List<Integer> fences) {
  /// @param index where it lies in the file
  record Block(int index, int rowCount, long textBytes) {}

  /// Several parts of one run may be written to its file at once, and then be [#joined].
  static SpilledRun write(SortedPiece rows, SpilledRows file, SortSpace space, SoloTask task) {
    List<Column> keyColumns = WeightedKeys.columns(space.keys());
    int[] keyPositions = Rows.positions(keyColumns, space.columns());
    long blockBytes = space.blockBytes();
    RowBuffer firstKeys = new RowBuffer(Column.types(keyColumns), task.newLease(), 1);
    SpilledRun run = new SpilledRun(file, new ArrayList<>(), new ArrayList<>());
    rows.forEachSlice(
        Integer.MAX_VALUE,
        blockBytes,
        space,
        task,
        blocks -> {
          int index = file.addAll(blocks);
          for (Chunk block : blocks) {
            run.blocks.add(
                new Block(
                    index++, block.rowCount(), Footprint.textBytes(block, 0, block.rowCount())));
            firstKeys.append(block.select(keyPositions), _ -> 0, 1);
            if (firstKeys.rowCount() == Chunk.MAX_ROWS
                || space.footprint().shareBytes(firstKeys.view()) >= blockBytes) {
              run.writeFences(firstKeys);
            }
          }
        });
    run.writeFences(firstKeys);
    return run;
  }

  static SpilledRun joined(SpilledRows file, List<SpilledRun> parts) {
    return new SpilledRun(
        file,
        parts.stream().flatMap(part -> part.blocks.stream()).toList(),
        parts.stream().flatMap(part -> part.fences.stream()).toList());
  }

  Chunk read(int block, Allocator allocator) {
    return file.read(blocks.get(block).index(), allocator);
  }

  /// The most that one of its blocks takes in a merge.
  long blockBytes(Footprint footprint) {
    return blocks.stream()
        .mapToLong(block -> footprint.shareBytes(block.rowCount(), block.textBytes()))
        .max()
        .orElse(0);
  }

  private void writeFences(RowBuffer firstKeys) {
    if (firstKeys.rowCount() > 0) {
      fences.add(file.add(firstKeys.view()));
      firstKeys.clear();
    }
  }
}
