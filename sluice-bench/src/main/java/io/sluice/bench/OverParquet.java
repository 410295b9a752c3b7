package io.sluice.bench;

import java.util.List;

/// A workload whose queries read its Parquet files, and no table.
record OverParquet(Workload workload) implements Workload {
  @Override
  public List<String> tables(boolean isDistributed) {
    return workload.viewsOfFiles();
  }

  @Override
  public List<String> duckDbSettings() {
    return workload.duckDbSettings();
  }

  @Override
  public List<Case> cases() {
    return workload.cases();
  }
}
