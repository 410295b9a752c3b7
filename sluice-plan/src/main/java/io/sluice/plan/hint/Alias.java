package io.sluice.plan.hint;

/// What a name in a hint stands for: one item of one `FROM` clause, or a subquery that `blockname`
/// has named.
public record Alias(int id, String name) {}
