/// Chunks that outlive the call that pushed them, in memory and as bytes.
package io.sluice.exchange.chunk;
