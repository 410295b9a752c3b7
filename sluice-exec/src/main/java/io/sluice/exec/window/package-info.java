/// Window functions.
package io.sluice.exec.window;
