package io.sluice.engine.node;

/// The first byte of each value in a message.
enum MessageTag {
  NULL,
  FALSE,
  TRUE,
  INT,
  LONG,
  DOUBLE,
  STRING,
  DECIMAL,
  ZONE,
  BYTES,
  LONGS,
  BUFFER,
  BITS,
  CHUNK,
  LIST,
  SET,
  MAP,
  ENUM,
  RECORD,
  /// A record that came earlier in the message.
  REPEAT
}
