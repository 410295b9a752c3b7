package io.sluice.plan.catalog;

public enum FileFormat {
  CSV,
  PARQUET,
  JSON,
  ARROW,
  XLSX
}
