/// Health checks, Prometheus metrics and the web console, on the JDK's HTTP server. All that they
/// know of a database comes from its [io.sluice.engine.Monitor].
///
/// Start reading at [Site], which every request passes.
package io.sluice.server.web;
