package io.sluice.exec.join;

import io.sluice.data.memory.Lease;
import io.sluice.data.vector.Chunk;
import io.sluice.exec.rows.Jobs;
import io.sluice.exec.rows.JoinedSources;
import io.sluice.exec.spi.ColumnFilter;
import io.sluice.exec.spi.MorselSource;
import io.sluice.exec.spi.TaskContext;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/// A join's right rows on disk, in parts by their keys. The first parts may be in a table too,
/// which also serves the left rows that can match nothing.
final class SpilledBuild implements Build {
  /// @param parts as [KeyDealer] numbers them
  /// @param residentCount how many of the first parts are in the table that stays
  /// @param roomBytes what each task's table of a block may take
  /// @param bufferBytes the rows that each writer holds back
  record Layout(List<BuildPart> parts, int residentCount, long roomBytes, long bufferBytes) {
    int hashedCount() {
      return parts.size() - 1;
    }
  }

  final JoinShape shape;
  final Layout layout;
  final JoinMemory memory;
  final JoinTable resident;
  final long sizeBytes;

  /// What a left row must pass to match. Their ordinals are places in that row.
  final List<ColumnFilter> leftTests;

  private final List<Block> blocks;
  private final List<BuildPart> partners;
  private final List<KeySummary> summaries;
  private final List<KeySet> keySets = new ArrayList<>();

  /// @param filterBytes what the sets of all keys may take
  SpilledBuild(
      JoinShape shape,
      Layout layout,
      List<KeySummary> summaries,
      long filterBytes,
      JoinMemory memory,
      TaskContext task,
      Lease lease) {
    this.shape = shape;
    this.layout = layout;
    this.summaries = summaries;
    this.memory = memory;
    blocks = blocksOf(0, layout.parts().size());
    sizeBytes = blocks.stream().mapToLong(Block::sizeBytes).sum();
    partners = findPartners();
    Chunk rows = Block.load(blocksOf(0, layout.residentCount()), shape.build, task, lease);
    resident = new JoinTable(shape, rows, 0, memory, task, lease);
    fillKeySets(shape.isNullAware() ? 0 : filterBytes, task, lease);
    leftTests = findLeftTests();
  }

  /// What the left rows of a part must meet.
  BuildPart partnerOf(int part) {
    return partners.get(part);
  }

  /// Whether a part's left rows can be joined as they come.
  boolean isResident(int part) {
    return part < layout.residentCount() || part == layout.hashedCount() && !shape.isNullAware();
  }

  private List<ColumnFilter> findLeftTests() {
    int[] positions = shape.leftKeys();
    return IntStream.range(0, shape.isNullAware() ? 0 : positions.length)
        .mapToObj(key -> keyFilters(key, positions[key]))
        .filter(filters -> !filters.isEmpty())
        .map(List::getLast)
        .toList();
  }

  @Override
  public MorselSource rows() {
    return BlockSource.ofAllRows(blocks);
  }

  @Override
  public MorselSource trailingRows() {
    List<Block> others = blocksOf(layout.residentCount(), layout.parts().size());
    return new JoinedSources(resident.trailingRows(), BlockSource.ofTrailingRows(others, shape));
  }

  @Override
  public List<ColumnFilter> keyFilters(int keyIndex, int ordinal) {
    return keySets.get(keyIndex).filters(ordinal);
  }

  /// Values that found no room here are not offered to other nodes either.
  @Override
  public KeySummary keySummary(int keyIndex) {
    KeySummary summary = summaries.get(keyIndex);
    return keySets.get(keyIndex).isAllocated() ? summary : KeySet.boundsOnly(summary);
  }

  @Override
  public void addKeys(int keyIndex, KeySet set, TaskContext task) {
    int[] position = {shape.buildKeys()[keyIndex]};
    blocks.forEach(block -> block.forEach(task, chunk -> set.add(chunk.select(position), task)));
  }

  private void fillKeySets(long bytes, TaskContext task, Lease lease) {
    List<Integer> filled = new ArrayList<>();
    for (int key = 0; key < summaries.size(); key++) {
      KeySet set =
          new KeySet(shape.join.keys().get(key), summaries.get(key), bytes / summaries.size());
      keySets.add(set);
      if (set.isSelective()) {
        set.allocate(lease);
        filled.add(key);
      }
    }
    Jobs.run(
        task,
        filled.size(),
        true,
        (job, worker) -> addKeys(filled.get(job), keySets.get(filled.get(job)), worker));
  }

  /// A NULL in the last key of a null-aware join concerns every row of the other side.
  private List<BuildPart> findPartners() {
    List<BuildPart> found = new ArrayList<>(layout.parts());
    List<Block> nulls = found.removeLast().blocks();
    if (!shape.isNullAware()) {
      found.add(BuildPart.of(List.of()));
      return found;
    }
    boolean areAlike = shape.join.keys().size() == 1 && !shape.hasResidual();
    found.replaceAll(part -> part.with(areAlike ? firstChunk(nulls) : nulls));
    found.add(BuildPart.of(areAlike ? firstChunk(blocks) : blocks));
    return found;
  }

  private static List<Block> firstChunk(List<Block> blocks) {
    return blocks.stream().limit(1).map(Block::firstChunk).toList();
  }

  private List<Block> blocksOf(int fromPart, int toPart) {
    return layout.parts().subList(fromPart, toPart).stream().flatMap(BuildPart::allBlocks).toList();
  }
}
