/// The tables and views of a database, as a series of immutable snapshots.
package io.sluice.engine.catalog;
