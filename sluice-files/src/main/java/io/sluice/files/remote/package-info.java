/// Files on S3 and on web servers, read by range.
///
/// It knows nothing of formats. No error or name that leaves it holds a key, a password or a URL's
/// query, and no library's exception that could is passed on as a cause.
///
/// Start reading at [RemoteFiles].
package io.sluice.files.remote;
