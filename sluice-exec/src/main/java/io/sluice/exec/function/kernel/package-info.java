/// The loops that apply scalar operations to vectors. They know no particular function.
///
/// Start reading at [io.sluice.exec.function.kernel.Kernel].
package io.sluice.exec.function.kernel;
