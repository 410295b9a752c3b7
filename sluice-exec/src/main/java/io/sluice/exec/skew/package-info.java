/// Finds the hot keys in a join's input, and routes rows around them.
///
/// It knows keys only by their hashes, and nothing of pipelines or links.
///
/// Start reading at [SkewRouter], and then [KeySplit].
@NullMarked
package io.sluice.exec.skew;

import org.jspecify.annotations.NullMarked;
