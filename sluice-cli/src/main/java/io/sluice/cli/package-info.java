/// The `sluice` command: it reads scripts or a prompt, and prints results and errors.
///
/// It uses the engine's sessions directly, so that rows go from vectors to bytes without boxing.
/// Start reading at [SluiceCommand].
package io.sluice.cli;
