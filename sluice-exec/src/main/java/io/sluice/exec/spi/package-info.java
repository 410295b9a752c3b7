/// The contracts between the pipelines and what runs in them: sources, operators and sinks.
package io.sluice.exec.spi;
