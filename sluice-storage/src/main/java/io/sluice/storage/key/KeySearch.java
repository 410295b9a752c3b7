package io.sluice.storage.key;

import java.util.List;

/// Asks one node for the entries of its segments whose tags are wanted.
///
/// @param ordinals the key's columns
/// @param tags ascending; each stands for itself and the `span` tags after it
/// @param leads a segment that has none of these is passed over
/// @param limit the most entries to answer with
public record KeySearch(
    List<Integer> ordinals, List<Long> segments, long[] tags, long span, Leads leads, int limit) {}
