/// What the hints of a statement ask of the planner.
package io.sluice.plan.hint;
