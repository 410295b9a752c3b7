package io.sluice.exec.expr;

import static io.sluice.exec.expr.Expressions.bigint;
import static io.sluice.exec.expr.Expressions.call;
import static io.sluice.exec.expr.Expressions.cast;
import static io.sluice.exec.expr.Expressions.compare;
import static io.sluice.exec.expr.Expressions.literal;
import static io.sluice.exec.expr.Expressions.text;
import static io.sluice.exec.expr.Expressions.when;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.memory.Allocator;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.TextEntries;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Values;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.VectorBuilder;
import io.sluice.exec.TestTask;
import io.sluice.exec.spi.Stage;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class EvaluatorTest {
  private static final Column A = new Column(1, "a", SqlType.BIGINT);
  private static final Column B = new Column(2, "b", SqlType.BIGINT);
  private static final Column S = new Column(3, "s", SqlType.TEXT);

  private final TestTask task = new TestTask();
  private final Random random = new Random(6);

  @AfterEach
  void givesAllMemoryBack() {
    task.close();
    assertThat(task.memory().usedBytes()).isZero();
  }

  @Test
  void randomExpressionsAgreeWithARowByRowModel() {
    RandomExprs exprs = new RandomExprs(random, List.of(A, B));
    for (int round = 0; round < 600; round++) {
      boolean isPredicate = round % 2 == 0;
      Expr expr = isPredicate ? exprs.predicate(4) : exprs.number(4);
      Evaluator evaluator = evaluator(expr, A, B);
      for (int size : new int[] {1, 9, 150}) {
        List<List<Long>> rows = exprs.rows(size);
        Chunk chunk = TestTask.chunks(List.of(A.type(), B.type()), rows).getFirst();
        List<Object> expected = rows.stream().map(row -> exprs.model(expr, row)).toList();
        assertThat(values(expr, evaluator, chunk)).as("%s", expr).isEqualTo(expected);
        if (isPredicate) {
          int[] selected = new int[size];
          assertThat(Arrays.copyOf(selected, evaluator.select(chunk, selected)))
              .isEqualTo(
                  IntStream.range(0, size)
                      .filter(i -> Boolean.TRUE.equals(expected.get(i)))
                      .toArray());
        }
        task.scratch().release(0);
      }
    }
  }

  @Test
  void fixedNumericArithmeticIsExactAtEveryWidth() {
    Column x = new Column(1, "x", SqlType.numeric(24, 2));
    Column y = new Column(2, "y", SqlType.numeric(14, 5));
    Map<String, BinaryOperator<BigDecimal>> operators =
        new TreeMap<>(
            Map.of("+", BigDecimal::add, "-", BigDecimal::subtract, "*", BigDecimal::multiply));
    for (int bits = 1; bits < 79; bits++) {
      List<List<BigDecimal>> rows = new ArrayList<>();
      for (int row = 0; row < 20; row++) {
        rows.add(List.of(decimal(bits, 2), decimal(Math.min(bits, 46), 5)));
      }
      Chunk chunk = TestTask.chunks(List.of(x.type(), y.type()), rows).getFirst();
      operators.forEach(
          (symbol, model) -> {
            Expr expr = call(symbol, x.ref(), y.ref());
            assertThat(values(expr, evaluator(expr, x, y), chunk))
                .isEqualTo(rows.stream().map(row -> model.apply(row.get(0), row.get(1))).toList());
          });
    }
  }

  @Test
  void negatingTheLowestLongTakesASecondLane() {
    Column x = new Column(1, "x", SqlType.numeric(19, 0));
    for (String name : List.of("-", "abs")) {
      assertThat(over(call(name, x.ref()), x, List.of(BigDecimal.valueOf(Long.MIN_VALUE))))
          .containsExactly(new BigDecimal("9223372036854775808"));
    }
  }

  @Test
  void divisionByAConstantIsExactUpToTheLargestDividends() {
    for (int round = 0; round < 300; round++) {
      long divisor = (random.nextLong() >>> 2 + random.nextInt(62)) + 2;
      long top = round % 3 == 0 ? Long.MAX_VALUE : Long.MAX_VALUE / divisor;
      List<Long> dividends =
          List.of(0L, top, top - top % divisor, Math.max(top - top % divisor - 1, 0));
      assertThat(over(call("/", A.ref(), bigint(divisor)), A, dividends))
          .isEqualTo(dividends.stream().map(value -> value / divisor).toList());
      assertThat(over(call("%", A.ref(), bigint(divisor)), A, dividends))
          .isEqualTo(dividends.stream().map(value -> value % divisor).toList());
    }
  }

  @Test
  void aFailingConstantRaisesOnlyIfARowReachesIt() {
    Expr expr = when(compare(A.ref(), ">", bigint(5)), call("/", bigint(1), bigint(0)), A.ref());
    assertThat(over(expr, A, List.of(1L, 2L))).containsExactly(1L, 2L);
    assertThatThrownBy(() -> over(expr, A, List.of(1L, 6L)))
        .isInstanceOfSatisfying(
            SluiceException.class,
            e -> {
              assertThat(e.state()).isEqualTo(SqlState.DIVISION_BY_ZERO);
              assertThat(e.report().offset()).isEqualTo(7);
            });
  }

  @Test
  void aDictionaryEntryThatNoRowUsesDoesNotRaise() {
    Expr expr = cast(S.ref(), SqlType.BIGINT);
    Evaluator evaluator = evaluator(expr, S);
    TextEntries entries = dictionary("1", "oops", "3");
    assertThat(values(expr, evaluator, coded(entries, 2, 0, -1, 2)))
        .containsExactly(3L, 1L, null, 3L);
    assertThatThrownBy(() -> evaluator.evaluate(coded(entries, 0, 1))).hasMessageContaining("oops");
  }

  @Test
  void resultsByEntryFollowTheDictionaryAndItsNulls() {
    Expr expr = new Expr.Coalesce(List.of(call("upper", S.ref()), text("none")));
    Evaluator evaluator = evaluator(expr, S);
    TextEntries first = dictionary("a", "A", "b");
    assertThat(values(expr, evaluator, coded(first, 2, -1, 0, 1)))
        .containsExactly("B", "none", "A", "A");
    TextVector again = (TextVector) evaluator.evaluate(coded(first, 0, 1));
    assertThat(again.entries().isDictionary()).isTrue();
    assertThat(again.entry(0)).isEqualTo(again.entry(1));
    assertThat(values(expr, evaluator, coded(dictionary("x", "y"), 1, 0)))
        .containsExactly("Y", "X");

    int[] selected = new int[4];
    Evaluator unequal = evaluator(compare(S.ref(), "<>", text("b")), S);
    assertThat(Arrays.copyOf(selected, unequal.select(coded(first, 2, -1, 0, 1), selected)))
        .containsExactly(2, 3);
  }

  @Test
  void likeAgreesWithRegularExpressions() {
    List<String> texts = IntStream.range(0, 200).mapToObj(_ -> word("abé", 14)).toList();
    for (int round = 0; round < 300; round++) {
      String pattern = round % 2 == 0 ? word("abé%_", 7) : "%" + word("aabé%_", 6) + "%";
      String regex = pattern.replace("%", ".*").replace('_', '.');
      assertThat(over(call("~~", S.ref(), text(pattern)), S, texts))
          .as(pattern)
          .isEqualTo(texts.stream().map(each -> each.matches(regex)).toList());
    }
    Expr manyWildcards = call("~~", S.ref(), text("%a_".repeat(200) + "%b"));
    assertThat(over(manyWildcards, S, List.of("a".repeat(100_000)))).containsExactly(false);
  }

  @Test
  void setsFindEqualValuesInAnyForm() {
    Column price = new Column(1, "price", SqlType.numeric(6, 2));
    Expr prices =
        new Expr.InList(
            price.ref(),
            List.of(literal(SqlType.NUMERIC, "1.5"), literal(SqlType.numeric(9, 3), "2.001")));
    assertThat(over(prices, price, Arrays.asList(new BigDecimal("1.50"), BigDecimal.TWO, null)))
        .containsExactly(true, false, null);
    Expr words = new Expr.InList(S.ref(), List.of(text(""), text("é"), text("é")));
    assertThat(over(words, S, List.of("é", "e", ""))).containsExactly(true, false, true);
    Expr near = new Expr.InList(A.ref(), List.of(bigint(-1), bigint(62)));
    assertThat(over(near, A, List.of(Long.MIN_VALUE, -1L, 62L, 63L, 126L, Long.MAX_VALUE)))
        .containsExactly(false, true, true, false, false, false);
  }

  @Test
  void caseMergesTextFromSeveralBranches() {
    Expr isSmall = compare(A.ref(), "<", bigint(5));
    List<Long> numbers = Arrays.asList(1L, 7L, null, 2L);
    assertThat(over(when(isSmall, text("small"), cast(A.ref(), SqlType.TEXT)), A, numbers))
        .containsExactly("small", "7", null, "small");
    assertThat(over(when(isSmall, text("small"), text(null)), A, numbers))
        .containsExactly("small", null, null, "small");
  }

  @Test
  void operatorsShareResultsButNeverVolatileOnes() {
    Expr doubled = call("+", A.ref(), A.ref());
    List<Chunk> seen = new ArrayList<>();
    List<Column> input = List.of(A, B);
    Stage project =
        new ProjectOperator(
                List.of(B.ref(), doubled, doubled, call("random"), call("random")), input, task)
            .newStage(task, seen::add);
    Chunk chunk =
        TestTask.chunks(Column.types(input), List.of(List.of(1L, 5L), List.of(2L, 6L))).getFirst();
    project.push(chunk);
    Chunk projected = seen.removeFirst();
    assertThat(projected.column(0)).isSameAs(chunk.column(1));
    assertThat(projected.column(1)).isSameAs(projected.column(2));
    assertThat(((LongVector) projected.column(3)).getDouble(0))
        .isNotEqualTo(((LongVector) projected.column(4)).getDouble(0))
        .isNotEqualTo(((LongVector) projected.column(3)).getDouble(1));

    for (long limit = 0; limit <= 2; limit++) {
      new FilterOperator(compare(A.ref(), ">", bigint(limit)), input, List.of(B), task)
          .newStage(task, seen::add)
          .push(chunk);
    }
    assertThat(seen.stream().map(each -> TestTask.rows(each, List.of(B.type()))))
        .containsExactly(List.of(List.of(5L), List.of(6L)), List.of(List.of(6L)));
  }

  private Evaluator evaluator(Expr expr, Column... input) {
    return CompiledExpr.compile(expr, List.of(input), task).newEvaluator(task);
  }

  private List<Object> over(Expr expr, Column column, List<?> values) {
    var rows = values.stream().map(value -> Collections.<Object>singletonList(value)).toList();
    return values(
        expr, evaluator(expr, column), TestTask.chunks(List.of(column.type()), rows).getFirst());
  }

  private List<Object> values(Expr expr, Evaluator evaluator, Chunk chunk) {
    Vector result = evaluator.evaluate(chunk);
    List<Object> values = new ArrayList<>();
    for (int row = 0; row < chunk.rowCount(); row++) {
      values.add(Values.get(expr.type(), result, row));
      if (result instanceof LongVector lane && !lane.isNull(row)) {
        assertThat(lane.values()[row]).isBetween(lane.min(), lane.max());
      }
    }
    task.scratch().release(0);
    return values;
  }

  private BigDecimal decimal(int bits, int scale) {
    BigDecimal magnitude = new BigDecimal(new BigInteger(bits, random), scale);
    return random.nextBoolean() ? magnitude : magnitude.negate();
  }

  private String word(String alphabet, int maxLength) {
    return random
        .ints(random.nextInt(maxLength), 0, alphabet.length())
        .mapToObj(i -> alphabet.substring(i, i + 1))
        .collect(Collectors.joining());
  }

  private static TextEntries dictionary(String... entries) {
    VectorBuilder builder = VectorBuilder.of(SqlType.TEXT, Allocator.HEAP, entries.length);
    Arrays.stream(entries).forEach(builder::appendValue);
    TextEntries built = ((TextVector) builder.build()).entries();
    return new TextEntries(built.bytes(), built.offsets(), entries.length, true);
  }

  /// A code of -1 is NULL.
  private static Chunk coded(TextEntries entries, int... codes) {
    boolean[] nulls = new boolean[codes.length];
    for (int row = 0; row < codes.length; row++) {
      nulls[row] = codes[row] < 0;
      codes[row] = Math.abs(codes[row]);
    }
    return new Chunk(new Vector[] {new TextVector(entries, codes, nulls)}, codes.length);
  }
}
