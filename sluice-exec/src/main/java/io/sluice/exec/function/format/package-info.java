/// `to_char` and its inverses, `format` and quoting. Names of months and days are English.
///
/// Start reading at [io.sluice.exec.function.format.FormatFunctions].
package io.sluice.exec.function.format;
