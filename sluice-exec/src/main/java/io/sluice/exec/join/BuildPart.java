package io.sluice.exec.join;

import java.util.List;
import java.util.stream.Stream;

/// The spilled build rows that some left rows can match: either in blocks, or dealt out again.
///
/// @param level how often its rows have been dealt out
record BuildPart(List<Block> blocks, List<BuildPart> children, int level) {
  static BuildPart of(List<Block> blocks) {
    return new BuildPart(blocks, List.of(), 0);
  }

  Stream<Block> allBlocks() {
    return Stream.concat(blocks.stream(), children.stream().flatMap(BuildPart::allBlocks));
  }

  /// The same part, where every row must meet some more blocks.
  BuildPart with(List<Block> more) {
    return children.isEmpty()
        ? of(Stream.concat(blocks.stream(), more.stream()).toList())
        : new BuildPart(blocks, children.stream().map(child -> child.with(more)).toList(), level);
  }
}
