package io.sluice.exec.expr;

import static java.util.Objects.requireNonNull;

import io.sluice.data.error.SluiceException;
import io.sluice.data.memory.Scratch;
import io.sluice.data.type.SessionClock;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Values;
import io.sluice.exec.function.kernel.Kernel;
import io.sluice.exec.function.scalar.Casts;
import io.sluice.exec.function.scalar.Comparer;
import io.sluice.exec.function.scalar.ScalarFunctions;
import io.sluice.exec.function.scalar.ValueSet;
import io.sluice.exec.function.user.JavaKernels;
import io.sluice.exec.rows.ValueOrder;
import io.sluice.plan.Column;
import io.sluice.plan.Comparison;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.Position;
import io.sluice.plan.function.Intrinsics;
import io.sluice.plan.function.SequenceCalls;
import io.sluice.plan.function.Volatility;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Turns expressions into nodes. It computes constant parts at once, and shares repeated ones.
final class NodeCompiler {
  private final List<Column> input;
  private final Workspace workspace;
  private final SessionClock clock;
  private final JavaKernels javaKernels;
  private final boolean cachesFunctions;

  /// The slots of the variables in sight, by their numbers.
  private final Map<Expr, Node.Input> variables = new HashMap<>();

  private final List<Integer> slotColumns = new ArrayList<>();
  private final Map<Expr, Integer> occurrences = new HashMap<>();
  private final Map<Expr, Node> compiled = new HashMap<>();
  private final Map<Column, Node.Input> inputs = new HashMap<>();
  private boolean isWithinPerEntry;
  private boolean isWithinCached;

  /// Constants are computed in the scratch, and keep nothing of it.
  NodeCompiler(
      List<Column> input,
      Scratch scratch,
      SessionClock clock,
      JavaKernels javaKernels,
      boolean cachesFunctions) {
    this.cachesFunctions = cachesFunctions;
    this.input = input;
    this.workspace = Workspace.forConstants(scratch);
    this.clock = clock;
    this.javaKernels = javaKernels;
  }

  Program compile(List<Expr> exprs) {
    exprs.forEach(this::countOccurrences);
    List<Node> roots = nodes(exprs);
    return new Program(roots, slotColumns.stream().mapToInt(Integer::intValue).toArray());
  }

  /// The value of an expression without columns. It raises the expression's errors.
  Constant evaluate(Expr constant) {
    Node node = node(constant);
    return node instanceof Constant known ? known : compute(node, constant.type());
  }

  private void countOccurrences(Expr expr) {
    if (!(expr instanceof Expr.Literal)
        && !(expr instanceof Expr.ColumnRef)
        && occurrences.merge(expr, 1, Integer::sum) == 1) {
      Exprs.children(expr).forEach(this::countOccurrences);
    }
  }

  private List<Node> nodes(List<Expr> exprs) {
    List<Node> nodes = new ArrayList<>(exprs.size());
    for (Expr expr : exprs) {
      nodes.add(node(expr));
    }
    return nodes;
  }

  private Node node(Expr expr) {
    if (expr instanceof Expr.Literal literal) {
      return Constant.of(literal);
    }
    if (expr instanceof Expr.ColumnRef(Column column)) {
      return input(column);
    }
    if (Intrinsics.isOnCoordinator(expr)) {
      return node(Exprs.children(expr).getFirst());
    }
    if (Intrinsics.isLet(expr)) {
      return let(Exprs.children(expr));
    }
    if (Intrinsics.isVariable(expr)) {
      return requireNonNull(variables.get(Exprs.children(expr).getFirst()));
    }
    if (occurrences.getOrDefault(expr, 0) < 2 || Exprs.isVolatile(expr)) {
      return computed(expr);
    }
    Node known = compiled.get(expr);
    if (known == null) {
      known = shared(computed(expr));
      compiled.put(expr, known);
    }
    return known;
  }

  private Node let(List<Expr> parts) {
    Node value = node(parts.get(1));
    Node.Input variable = new Node.Input(newSlot(-1));
    Node.Input hidden = variables.put(parts.getFirst(), variable);
    Node body = node(parts.getLast());
    variables.compute(parts.getFirst(), (_, _) -> hidden);
    return new Node.Let(variable.slot(), value, body);
  }

  private Node.Input input(Column column) {
    if (!input.contains(column)) {
      throw new IllegalArgumentException(column + " is not among the input " + input);
    }
    return inputs.computeIfAbsent(column, _ -> new Node.Input(newSlot(input.indexOf(column))));
  }

  private Node shared(Node node) {
    return node instanceof Constant || node instanceof Node.Input || node instanceof Node.Shared
        ? node
        : new Node.Shared(newSlot(-1), node);
  }

  private int newSlot(int column) {
    slotColumns.add(column);
    return slotColumns.size() - 1;
  }

  private Node computed(Expr expr) {
    Column sole = isWithinPerEntry ? null : soleColumn(expr);
    if (sole != null && (sole.type().lanes() == 0 || PerValue.suits(expr, sole))) {
      isWithinPerEntry = true;
      Node body = computed(expr);
      isWithinPerEntry = false;
      int slot = input(sole).slot();
      return sole.type().lanes() == 0
          ? new PerEntry(slot, sole.type().mayBeEmpty(), body)
          : new PerValue(slot, body, expr.type());
    }
    Node whole = cachesFunctions && !isWithinCached ? cachedWhole(expr) : null;
    if (whole != null) {
      return whole;
    }
    List<Node> children = nodes(Exprs.children(expr));
    boolean isConstant = children.stream().allMatch(Constant.class::isInstance);
    if (!isConstant && cachesFunctions && CostlyCalls.isCostly(expr)) {
      return cachedCall(expr, children);
    }
    Node node = combine(expr, children);
    if (!isConstant || expr instanceof Expr.Call call && call.volatility() == Volatility.VOLATILE) {
      return node;
    }
    try {
      return compute(node, expr.type());
    } catch (SluiceException e) {
      // The node raises the same again, if a row reaches it.
      return node;
    }
  }

  /// Null unless the expression is long, and reads only a few values.
  private @Nullable Node cachedWhole(Expr expr) {
    Set<Expr> read =
        CostlyCalls.inputsOfLongExpression(
            expr, variable -> variables.containsKey(Exprs.children(variable).getFirst()));
    if (read.isEmpty()) {
      return null;
    }
    List<Node> arguments = nodes(List.copyOf(read));
    isWithinCached = true;
    Node body = computed(expr);
    isWithinCached = false;
    List<Integer> slots = arguments.stream().map(each -> ((Node.Input) each).slot()).toList();
    return new Cached(arguments, slots, body, expr.type());
  }

  private Node cachedCall(Expr expr, List<Node> children) {
    List<Node> arguments = new ArrayList<>();
    List<Integer> slots = new ArrayList<>();
    List<Node> parameters = new ArrayList<>(children);
    for (int i = 0; i < children.size(); i++) {
      if (!(children.get(i) instanceof Constant)) {
        arguments.add(children.get(i));
        slots.add(newSlot(-1));
        parameters.set(i, new Node.Input(slots.getLast()));
      }
    }
    return new Cached(arguments, slots, combine(expr, parameters), expr.type());
  }

  private @Nullable Column soleColumn(Expr expr) {
    Set<Column> columns = Exprs.columns(expr);
    Column column = columns.size() == 1 ? columns.iterator().next() : null;
    return column != null && !Exprs.isVolatile(expr) ? column : null;
  }

  private Constant compute(Node node, SqlType type) {
    int mark = workspace.scratch().mark();
    try {
      return Constant.of(type, node.evaluate(new Rows(workspace, slotColumns.size(), 1)));
    } finally {
      workspace.scratch().release(mark);
    }
  }

  /// The children are in the order of [Exprs#children].
  private Node combine(Expr expr, List<Node> children) {
    return switch (expr) {
      case Expr.Call call ->
          call(
              Intrinsics.isForeign(call) || SequenceCalls.isCall(call)
                  ? javaKernels.find(call.function())
                  : ScalarFunctions.kernel(
                      call.function(), withKnownStrings(call.arguments(), children)),
              call,
              children,
              call.position());
      case Expr.Cast cast ->
          call(
              Casts.kernel(cast.input().type(), cast.type(), cast.isExplicit()),
              cast,
              children,
              cast.position());
      case Expr.Compare compare -> compare(compare, children.get(0), children.get(1));
      case Expr.And _ -> new Connective(false, children);
      case Expr.Or _ -> new Connective(true, children);
      case Expr.Not _ -> new Node.Not(children.getFirst());
      case Expr.IsNull _ -> new Node.IsNull(children.getFirst());
      case Expr.InList list -> inList(list, children);
      case Expr.Case _ -> caseNode(expr.type(), children);
      case Expr.Coalesce _ -> new CoalesceNode(expr.type(), children);
      case Expr.Literal _, Expr.ColumnRef _, Expr.Subquery _ ->
          throw new IllegalArgumentException("cannot compute " + expr);
    };
  }

  private static Node compare(Expr.Compare compare, Node left, Node right) {
    SqlType leftType = compare.left().type();
    SqlType rightType = compare.right().type();
    Node node =
        new Node.Compare(new Comparer(compare.operator(), leftType, rightType), left, right);
    return compare.operator() == Comparison.EQUAL
            && ValueOrder.of(leftType, rightType) == ValueOrder.TEXT
            && left instanceof Node.Input(int slot)
            && right instanceof Constant constant
            && constant.value() != null
        ? new EqualsText(slot, (TextVector) Values.repeat(rightType, constant.value(), 1), node)
        : node;
  }

  private Node call(Kernel kernel, Expr expr, List<Node> arguments, Position position) {
    List<SqlType> types = Exprs.children(expr).stream().map(Expr::type).toList();
    List<Node> given = new ArrayList<>(arguments);
    if (kernel instanceof Kernel.OfStoredText && given.getFirst() instanceof Node.Input(int slot)) {
      given.set(0, new Node.Stored(slot));
    }
    return new Node.Call(kernel, given, types, expr.type(), position.offset(), clock);
  }

  /// Shows kernels the patterns and units that turned out to be constant.
  private static List<Expr> withKnownStrings(List<Expr> arguments, List<Node> nodes) {
    List<Expr> known = new ArrayList<>(arguments);
    for (int i = 0; i < nodes.size(); i++) {
      if (nodes.get(i) instanceof Constant constant && constant.type().kind().isString()) {
        known.set(i, new Expr.Literal(constant.type(), constant.value()));
      }
    }
    return known;
  }

  /// Constant candidates form a set. The others, and NULL, are compared one by one.
  private Node inList(Expr.InList list, List<Node> children) {
    SqlType type = list.value().type();
    Node value = shared(children.getFirst());
    List<Object> members = new ArrayList<>();
    List<Node> terms = new ArrayList<>();
    for (int i = 1; i < children.size(); i++) {
      // A set of `character` values ignores trailing spaces, which count in text.
      Object member =
          children.get(i) instanceof Constant constant
                  && (type.kind() != TypeKind.CHAR || constant.type().kind() == TypeKind.CHAR)
              ? constant.value()
              : null;
      if (member != null) {
        members.add(member);
      } else {
        SqlType candidateType = list.candidates().get(i - 1).type();
        terms.add(
            new Node.Compare(
                new Comparer(Comparison.EQUAL, type, candidateType), value, children.get(i)));
      }
    }
    if (!members.isEmpty()) {
      terms.addFirst(new Node.InSet(value, ValueSet.of(type, members)));
    }
    return terms.size() == 1 ? terms.getFirst() : new Connective(true, terms);
  }

  private static Node caseNode(SqlType type, List<Node> children) {
    List<Node> conditions = new ArrayList<>();
    List<Node> results = new ArrayList<>();
    for (int i = 0; i + 1 < children.size(); i += 2) {
      conditions.add(children.get(i));
      results.add(children.get(i + 1));
    }
    results.add(children.getLast());
    return CaseNode.of(type, conditions, results);
  }
}
