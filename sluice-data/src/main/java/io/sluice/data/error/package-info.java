/// The one error type that users see, and its SQLSTATE codes.
package io.sluice.data.error;
