package io.sluice.plan.catalog;

/// One of a session's settings, with its values as `SHOW` prints them.
///
/// @param reset what `RESET` gives it
/// @param initial what it is unless a database or a connection says otherwise
public record SettingState(
    String name, Class<?> type, String value, String reset, String initial) {}
