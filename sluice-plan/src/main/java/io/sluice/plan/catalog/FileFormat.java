package io.sluice.plan.catalog;

public enum FileFormat {
  CSV,
  PARQUET
}
