package io.sluice.plan.catalog;

/// What has an owner, and can have grants.
public sealed interface Securable permits RelationName, Securable.Schema {
  record Schema(String schema) implements Securable {}

  /// The one that it is, or is in.
  String schema();
}
