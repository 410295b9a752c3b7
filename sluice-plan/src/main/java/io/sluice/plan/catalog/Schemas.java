package io.sluice.plan.catalog;

import java.util.List;

/// The schemas whose names mean something.
public final class Schemas {
  public static final String PUBLIC = "public";
  public static final String SYSTEM = "pg_catalog";
  public static final String INFORMATION = "information_schema";

  /// What every session calls its own temporary schema.
  public static final String OWN_TEMPORARY = "pg_temp";

  /// Those of a new database.
  public static final List<String> INITIAL = List.of(INFORMATION, SYSTEM, PUBLIC);

  private static final String TEMPORARY_PREFIX = OWN_TEMPORARY + "_";

  private Schemas() {}

  /// A temporary schema is never created or dropped: it is there when it holds something.
  public static String temporary(long sessionId) {
    return TEMPORARY_PREFIX + sessionId;
  }

  public static boolean isTemporary(String schema) {
    return schema.startsWith(TEMPORARY_PREFIX);
  }

  public static boolean isSystem(String schema) {
    return schema.equals(SYSTEM) || schema.equals(INFORMATION);
  }
}
