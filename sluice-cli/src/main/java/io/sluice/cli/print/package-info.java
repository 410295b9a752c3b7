/// The standard streams, and the forms in which results are printed on them.
package io.sluice.cli.print;
