package io.sluice.exec.query;

import io.sluice.exchange.Exchange;
import io.sluice.exchange.ScanMode;
import io.sluice.exchange.Subscription;
import io.sluice.exec.pipeline.BatchScan;
import io.sluice.exec.pipeline.ChunkScan;
import io.sluice.exec.pipeline.Source;

/// An exchange as its readers see it.
///
/// @param intake how it was written: with indexes, in sequence or without order
record Buffer(Exchange exchange, Intake intake) {
  /// BATCH if and only if the exchange has batch indexes and the route's end needs them.
  ScanMode scanMode(Route reader) {
    return intake == Intake.BATCHED && reader.intake == Intake.BATCHED
        ? ScanMode.BATCH
        : ScanMode.CHUNK;
  }

  Source source(Route reader) {
    ScanMode mode = scanMode(reader);
    return source(reader, mode, exchange.subscribe(mode));
  }

  Source source(Route reader, ScanMode mode, Subscription subscription) {
    if (mode != ScanMode.CHUNK) {
      return new BatchScan(subscription);
    }
    if (intake != Intake.UNORDERED && reader.intake != Intake.UNORDERED) {
      reader.maxTasks = 1;
    }
    return new ChunkScan(subscription);
  }

  /// For a data node whose batches must keep their place among those of the other nodes.
  Source relay(Route reader) {
    return scanMode(reader) == ScanMode.BATCH
        ? new BatchScan(exchange.subscribe(ScanMode.RELAY))
        : source(reader);
  }
}
