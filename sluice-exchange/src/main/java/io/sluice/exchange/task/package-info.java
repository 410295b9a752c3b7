/// Blocking tasks that share a few CPU permits, and give theirs up for every wait.
package io.sluice.exchange.task;
