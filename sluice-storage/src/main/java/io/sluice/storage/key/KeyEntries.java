package io.sluice.storage.key;

/// The answer to a [KeySearch], deleted rows included.
///
/// @param ends for each segment, where its entries end
/// @param leads those of the segments that were not passed over
/// @param isCut whether the limit kept some entries out
public record KeyEntries(long[] entries, long[] ends, Leads leads, boolean isCut) {}
