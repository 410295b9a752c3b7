/// SQL text to syntax tree. JavaCC generates the tokenizer and parser from `Grammar.jj`.
///
/// It knows no catalog. Start reading at [Parser], then the grammar.
package io.sluice.sql.parse;
