/// Joins by building an index on the right input and probing it with the left.
///
/// A key becomes one word (`KeyWords`), a `WordTable` leads from a word to a chain of build rows,
/// and a `Matcher` turns chains into the pairs that match.
///
/// Start reading at [io.sluice.exec.join.HashJoin].
package io.sluice.exec.join;
