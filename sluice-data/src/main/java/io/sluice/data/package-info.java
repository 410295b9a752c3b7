/// Types, vectors, hashing, memory accounting and errors: what every other layer shares. It depends
/// on nothing else in Sluice.
package io.sluice.data;
