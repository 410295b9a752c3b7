/// Finds the types of values that a file holds as text.
@NullMarked
package io.sluice.files.guess;

import org.jspecify.annotations.NullMarked;
