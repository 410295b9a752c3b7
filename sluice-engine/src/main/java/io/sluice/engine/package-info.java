/// The database as its users see it: sessions and their statements, over a coordinator and its data
/// nodes.
///
/// It may use every layer below it. Start reading at [Session].
package io.sluice.engine;
