/// Functions that return sets of rows.
package io.sluice.exec.function.set;
