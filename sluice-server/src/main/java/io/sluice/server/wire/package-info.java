/// PostgreSQL's protocol, version 3, for one connection.
package io.sluice.server.wire;
