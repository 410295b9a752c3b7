/// Serves a database to other programs.
package io.sluice.server;
