/// Joins by building an index on the right input and probing it with the left.
///
/// A key becomes one word (`KeyWords`), a `WordTable` leads from a word to a chain of build rows,
/// and a `Matcher` turns chains into the pairs that match.
///
/// A build that outgrows its grant is dealt out to disk by its keys (`BuildSpiller`). Left rows
/// then wait in a `Backlog`, and a `PartJoiner` joins each part of them with the same part of the
/// build.
///
/// Start reading at [io.sluice.exec.join.HashJoin].
package io.sluice.exec.join;
