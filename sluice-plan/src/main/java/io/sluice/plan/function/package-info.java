/// What the binder and the planner may know of functions. The executor declares and runs them.
package io.sluice.plan.function;
