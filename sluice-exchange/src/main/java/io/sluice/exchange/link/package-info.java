/// Carries an exchange on one node into an exchange on another, as frames.
///
/// Links have no threads. Each end does what it can whenever an exchange or a frame wakes it, and
/// never waits, so a transport's threads never wait on an exchange either.
package io.sluice.exchange.link;
