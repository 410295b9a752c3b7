/// Keeps an exchange's overflow in temporary files.
package io.sluice.exchange.spool;
