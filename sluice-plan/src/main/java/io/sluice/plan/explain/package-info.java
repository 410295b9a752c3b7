/// Prints plans, with what they did when they ran.
package io.sluice.plan.explain;
