package io.sluice.files.remote;

import io.sluice.exchange.spool.SpoolFiles;
import io.sluice.plan.catalog.FileAccess;
import java.util.function.Consumer;

/// What a statement lends to the search for its remote files.
///
/// @param checkpoint throws once the statement is cancelled
/// @param atEnd takes what must run when the statement no longer needs its files
public record RemoteScope(
    FileAccess.S3 s3, Runnable checkpoint, SpoolFiles tempFiles, Consumer<Runnable> atEnd) {}
