/// Functions and operators of JSON.
package io.sluice.exec.function.json;
