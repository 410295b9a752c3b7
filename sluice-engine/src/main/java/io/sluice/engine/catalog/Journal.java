package io.sluice.engine.catalog;

import java.util.List;

/// Where commits outlive the process.
public interface Journal {
  /// For a database in memory.
  Journal NONE = (_, _) -> {};

  /// Returns once all the commits are durable. If it throws, none is, unless the SQLSTATE is 08007:
  /// then a crash may bring them back, until a later call succeeds.
  ///
  /// One thread at a time calls it, with the commits that have arrived during the call before.
  ///
  /// @param before what the earlier commits add up to. Its segments stay during the call.
  void write(List<Delta> commits, Version before);
}
