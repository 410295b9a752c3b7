/// PostgreSQL's rules for types: names, literals, casts, common types, comparisons and overloads.
///
/// It works on expressions that are bound already, and knows no scopes. Start reading at [Casts].
package io.sluice.sql.type;
