/// What every file format implements, and the tools that formats share.
///
/// Start reading at [io.sluice.files.format.Format].
package io.sluice.files.format;
