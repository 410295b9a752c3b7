package io.sluice.engine;

import io.sluice.data.type.SqlType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// What a statement takes and gives, known without running it.
///
/// @param fields null if it gives no rows
public record Description(List<SqlType> parameterTypes, @Nullable List<Result.Field> fields) {}
