/// Functions of strings and bytes, which stay UTF-8 wherever that is quicker.
///
/// Start reading at [io.sluice.exec.function.text.StringFunctions].
package io.sluice.exec.function.text;
