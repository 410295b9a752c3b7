/// The relations and functions of `pg_catalog` and `information_schema`.
///
/// Each is Java code over one statement's [io.sluice.plan.catalog.Catalog], which the coordinator
/// calls for the rows and columns that a query reaches. This package makes no plans.
///
/// Start reading at [PgRelations] and [PgFunctions], which declare them.
package io.sluice.sql.system;
