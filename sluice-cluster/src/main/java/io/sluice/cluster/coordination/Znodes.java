package io.sluice.cluster.coordination;

/// The paths below a cluster's root. Values are in the encoding of a database's manifest.
final class Znodes {
  /// Every process watches all that is below it.
  static final String STATE = "/state";

  static final String SHAPE = "/state/shape";
  static final String REGISTRY = "/state/registry";
  static final String PLACEMENT = "/state/placement";

  /// An ephemeral child for each data node, named by its incarnation and its session.
  static final String LIVE = "/state/live";

  /// An ephemeral child for each coordinator, named by its token and its session.
  static final String CANDIDATES = "/state/candidates";

  /// Ephemeral. It holds the active coordinator's token and epoch.
  static final String ACTIVE = "/state/active";

  /// Its version is the epoch. Whatever an active coordinator writes checks it in the same step.
  static final String EPOCH = "/epoch";

  /// Its version rises with each renewal. It holds the holder's token, or nothing once given up.
  static final String LEASE = "/lease";

  /// It names the current checkpoint.
  static final String CATALOG = "/catalog";

  static final String CHECKPOINTS = "/catalog/checkpoints";
  static final String LOG = "/catalog/log";

  static final byte[] NOTHING = {};
  static final int ANY_VERSION = -1;

  private Znodes() {}
}
