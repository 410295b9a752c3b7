package io.sluice.plan;

import io.sluice.plan.catalog.Index;
import java.util.List;

/// The only keys of an index that a scan's rows can have and still matter to the statement. The
/// scan may leave out all other rows.
///
/// @param hashes of each key, as `Hashes.ofRows` gives them
/// @param firstHashes of the values of the keys' first column
public record IndexLookup(Index index, List<Long> hashes, List<Long> firstHashes) {
  public static final int MAX_KEYS = 10_000;
}
