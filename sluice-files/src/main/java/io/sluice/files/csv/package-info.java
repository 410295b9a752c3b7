/// Reads and writes CSV, straight between bytes and vectors.
///
/// [io.sluice.files.csv.CsvFormat] settles how files are read while a statement is bound. A scan
/// then guesses nothing.
package io.sluice.files.csv;
