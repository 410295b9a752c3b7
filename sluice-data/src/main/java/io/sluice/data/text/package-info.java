/// Values as text, the way PostgreSQL reads and prints them. Literals, casts, CSV files and results
/// all go through it.
///
/// Start reading at [io.sluice.data.text.TextForm].
package io.sluice.data.text;
