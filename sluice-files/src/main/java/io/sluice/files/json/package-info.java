/// JSON Lines, and JSON arrays of objects.
@NullMarked
package io.sluice.files.json;

import org.jspecify.annotations.NullMarked;
