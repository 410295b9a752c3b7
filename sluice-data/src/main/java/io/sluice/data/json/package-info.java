/// JSON text: checking it, finding its parts, and writing values as it.
package io.sluice.data.json;
