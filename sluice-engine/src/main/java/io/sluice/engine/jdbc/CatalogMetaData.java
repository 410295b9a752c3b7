package io.sluice.engine.jdbc;

import java.sql.DatabaseMetaData;

/// A part of [DatabaseMetaData] whose answers come from the catalog's own relations.
interface CatalogMetaData extends DatabaseMetaData {
  /// See [Listing#Listing].
  Listing list(String columns, String from);
}
