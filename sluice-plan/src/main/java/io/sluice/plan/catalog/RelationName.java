package io.sluice.plan.catalog;

/// The full name of a table or view.
public record RelationName(String schema, String name) {}
