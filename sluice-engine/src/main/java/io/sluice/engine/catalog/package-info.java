/// The schemas, tables and views of a database as a series of immutable versions, and the
/// transactions that read one and make the next. Start reading at [Transaction].
package io.sluice.engine.catalog;
