package io.sluice.plan.catalog;

import java.util.List;
import java.util.Map;

/// Where and how `COPY TO` writes. Partition columns are positions among the exported columns.
public record FileTarget(
    String path, FileFormat format, Map<String, String> options, List<Integer> partitionOrdinals) {}
