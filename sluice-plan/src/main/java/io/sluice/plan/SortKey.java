package io.sluice.plan;

public record SortKey(Column column, boolean descending, boolean nullsFirst) {}
