/// The counters of a database's sequences, which belong to no transaction and live on the
/// coordinator.
package io.sluice.engine.sequence;
