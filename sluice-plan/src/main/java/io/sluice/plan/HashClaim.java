package io.sluice.plan;

import java.util.List;

/// What the placement checker has proved of an operator's rows: each is on the data node that owns
/// the hash of a key.
///
/// @param parts for each part of the key, the columns that hold it
/// @param nullExtended those of the columns that may be NULL in place of their part
public record HashClaim(List<List<Column>> parts, List<Column> nullExtended) {}
