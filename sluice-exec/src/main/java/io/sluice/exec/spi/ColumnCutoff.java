package io.sluice.exec.spi;

import io.sluice.plan.Column;

/// A sort's [Cutoff], for the operator below it that makes the column.
public record ColumnCutoff(Column column, Cutoff cutoff) {}
