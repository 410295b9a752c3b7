/// What `SET`, `RESET` and `SHOW` act on.
package io.sluice.engine.settings;
