/// Runs statements and backslash commands, from scripts or from a prompt. Start at [Shell].
package io.sluice.cli.shell;
