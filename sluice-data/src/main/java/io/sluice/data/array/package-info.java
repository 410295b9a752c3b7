/// How the elements of an array lie in its bytes. Start reading at [ArrayCodec].
package io.sluice.data.array;
