/// Mathematical functions beyond arithmetic.
///
/// Start reading at [io.sluice.exec.function.math.MathFunctions].
package io.sluice.exec.function.math;
