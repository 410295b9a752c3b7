package io.sluice.plan.catalog;

import io.sluice.data.type.SqlType;

/// A column of a table or a file.
public record ColumnDefinition(String name, SqlType type, boolean notNull) {}
