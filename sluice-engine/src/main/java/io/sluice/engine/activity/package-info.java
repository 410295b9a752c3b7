/// Keeps track of running and recent statements. [io.sluice.engine.Monitor] shows them to users.
package io.sluice.engine.activity;
