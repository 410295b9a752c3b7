/// The syntax tree: what a statement says, before any name or type is resolved.
///
/// An offset is the index of a `char` in the statement's text. Start reading at [Command].
package io.sluice.sql.syntax;
