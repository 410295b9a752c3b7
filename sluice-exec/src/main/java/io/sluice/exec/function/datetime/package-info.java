/// Functions, operators and casts of dates, times and intervals.
///
/// A `timestamptz` is moved to the session's wall clock, computed like a `timestamp` and moved
/// back. Start reading at [io.sluice.exec.function.datetime.DatetimeFunctions].
package io.sluice.exec.function.datetime;
