package io.sluice.sql;

import io.sluice.plan.Expr;
import java.util.List;

/// A statement's text with the values of its parameters.
///
/// @param executeOffset for the text of a `PREPARE`, where `EXECUTE` names it; otherwise negative
public record Invocation(String text, int executeOffset, List<Expr.Literal> parameters) {}
