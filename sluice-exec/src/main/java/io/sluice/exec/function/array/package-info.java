/// Functions and operators of arrays.
package io.sluice.exec.function.array;
