/// What the binder and the planner may know of tables, views and files.
package io.sluice.plan.catalog;
