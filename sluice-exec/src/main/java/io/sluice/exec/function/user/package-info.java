/// Runs the methods that programs register as functions.
///
/// Start reading at [JavaCall].
package io.sluice.exec.function.user;
