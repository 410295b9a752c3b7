/// Reads and writes Parquet files of flat columns.
///
/// Libraries supply the metadata structures and the codecs; the page loops are here. No size or
/// count in a file is believed before it is checked.
///
/// Start reading at [io.sluice.files.parquet.ParquetFormat].
package io.sluice.files.parquet;
