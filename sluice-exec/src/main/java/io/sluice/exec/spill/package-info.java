/// What operators share when their rows do not fit in memory. Start reading at [WorkArea].
package io.sluice.exec.spill;
