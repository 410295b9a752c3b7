/// The functions that an embedding program writes in Java.
///
/// Start reading at [JavaFunction].
package io.sluice.engine.function;
