/// Compresses text, with dictionaries and with symbol tables.
package io.sluice.storage.text;
