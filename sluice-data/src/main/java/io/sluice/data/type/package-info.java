/// SQL types, and the Java values that stand for single values of them.
///
/// Start reading at [io.sluice.data.type.TypeKind].
package io.sluice.data.type;
