/// Arrow's IPC streams and files. The optional `arrow-format` library reads and writes their
/// metadata.
@NullMarked
package io.sluice.files.arrow;

import org.jspecify.annotations.NullMarked;
