package io.sluice.exec.function;

import static io.sluice.exec.expr.Expressions.call;
import static io.sluice.exec.expr.Expressions.cast;
import static io.sluice.exec.expr.Expressions.compare;
import static io.sluice.exec.expr.Expressions.literal;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.data.error.SluiceException;
import io.sluice.data.memory.Allocator;
import io.sluice.data.text.TextForm;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.CompressedTextVector;
import io.sluice.data.vector.Hashes;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.VectorBuilder;
import io.sluice.data.vector.WideVector;
import io.sluice.exec.TestTask;
import io.sluice.exec.expr.CompiledExpr;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Position;
import io.sluice.plan.function.Signature;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class BuiltinsTest {
  private final TestTask task = new TestTask();

  @AfterEach
  void close() {
    task.close();
  }

  /// Each case runs with its arguments as literals, as columns and as a mix.
  @Test
  void functionsAndCastsAgreeWithPostgres() throws IOException {
    List<String> lines;
    try (InputStream in = getClass().getResourceAsStream("functions.tsv")) {
      lines = new String(in.readAllBytes(), StandardCharsets.UTF_8).lines().toList();
    }
    List<String> failures = new ArrayList<>();
    for (String line : lines.stream().filter(each -> !each.startsWith("#")).toList()) {
      String[] cells = line.split("\t", -1);
      for (int columnMask : new int[] {0, 0b001, 0b110, -1}) {
        String result = run(cells, columnMask);
        if (!result.equals(cells[cells.length - 1])) {
          failures.add(line + " gave " + result + "\n");
          break;
        }
      }
    }
    assertThat(lines).hasSizeGreaterThan(900);
    assertThat(failures).isEmpty();
  }

  @Test
  void foldsOnlyWhatALiteralCanStandFor() {
    Expr one = literal(SqlType.NUMERIC, "1");
    assertThat(Builtins.CATALOG.evaluate(call("/", one, literal(SqlType.NUMERIC, "4"))))
        .contains(literal(SqlType.NUMERIC, "0.25000000000000000000"));
    assertThat(Builtins.CATALOG.evaluate(call("/", one, literal(SqlType.NUMERIC, "3")))).isEmpty();
    assertThat(Builtins.CATALOG.evaluate(cast(call("now"), SqlType.DATE))).isEmpty();
    assertThatThrownBy(() -> Builtins.CATALOG.evaluate(call("/", one, call("-", one, one))))
        .hasMessage("division by zero");
  }

  @Test
  void onlyInexactResultsShedDigits() {
    Expr third = call("/", literal(SqlType.NUMERIC, "1"), literal(SqlType.NUMERIC, "3"));
    Expr ninth = call("round", call("*", third, third), literal(SqlType.INTEGER, "6"));
    assertThat(print(ninth, List.of(), new Vector[0])).isEqualTo("0.111111");
    Expr written = literal(SqlType.NUMERIC, "0.33333333333333333333");
    assertThat(print(call("*", written, written), List.of(), new Vector[0]))
        .isEqualTo("ERROR 22003");
  }

  @Test
  void onlyAnExplicitCastCutsAString() {
    Expr assignment =
        new Expr.Cast(literal(SqlType.TEXT, "abc"), type("VARCHAR:2"), false, Position.NONE);
    assertThat(print(assignment, List.of(), new Vector[0])).isEqualTo("ERROR 22001");
  }

  @Test
  void theClockIsTheStatementsAndHashIsThePlacementHash() {
    assertThat(print(call("now"), List.of(), new Vector[0])).isEqualTo("2023-11-14 22:13:20+00");
    assertThat(print(call("current_date"), List.of(), new Vector[0])).isEqualTo("2023-11-14");
    assertThat(Builtins.CATALOG.evaluate(call("hash", literal(SqlType.INTEGER, "5"))))
        .contains(new Expr.Literal(SqlType.BIGINT, Hashes.ofLong(5)));
    assertThat(Builtins.CATALOG.evaluate(call("hash", literal(SqlType.TEXT, null))))
        .contains(literal(SqlType.BIGINT, null));
  }

  @Test
  void listsAggregatesAndNothingForOtherNames() {
    assertThat(Builtins.CATALOG.overloads("sum")).isNotEmpty().allMatch(Signature::isAggregate);
    assertThat(Builtins.CATALOG.overloads("no_such_function")).isEmpty();
  }

  private String run(String[] cells, int columnMask) {
    Expr[] arguments = new Expr[cells.length / 2 - 1];
    List<Column> columns = new ArrayList<>();
    Vector[] vectors = new Vector[arguments.length];
    for (int i = 0; i < arguments.length; i++) {
      String text = cells[2 * i + 2];
      Expr.Literal value = literal(type(cells[2 * i + 1]), text.equals("\\N") ? null : text);
      columns.add(new Column(i, "c" + i, value.type()));
      vectors[i] = afterGarbage(value);
      arguments[i] = (columnMask >> i & 1) == 0 ? value : columns.get(i).ref();
    }
    String name = cells[0];
    Expr expr =
        name.startsWith("::")
            ? cast(arguments[0], type(name.substring(2)))
            : name.matches("[<=>]+")
                ? compare(arguments[0], name, arguments[1])
                : call(name, arguments);
    return print(expr, columns, vectors);
  }

  /// Prints the second of two rows.
  private String print(Expr expr, List<Column> columns, Vector[] vectors) {
    try {
      Vector result =
          CompiledExpr.compile(expr, columns, task)
              .newEvaluator(task)
              .evaluate(new Chunk(vectors, 2));
      return result.isNull(1) ? "\\N" : TextForm.of(expr.type()).format(result, 1);
    } catch (SluiceException e) {
      return "ERROR " + e.state().code();
    } finally {
      task.scratch().release(0);
    }
  }

  /// The value, after a NULL row whose lanes would make most functions raise.
  private static Vector afterGarbage(Expr.Literal value) {
    VectorBuilder builder = VectorBuilder.of(value.type(), Allocator.HEAP, 2);
    builder.appendNull();
    builder.appendValue(value.value());
    Vector vector = builder.build();
    switch (vector) {
      case CompressedTextVector _ -> throw new AssertionError("builders do not compress");
      case LongVector lane -> lane.values()[0] = Long.MIN_VALUE;
      case WideVector wide -> Arrays.stream(wide.lanes()).forEach(lane -> lane[0] = Long.MAX_VALUE);
      case TextVector _ -> {}
    }
    return vector;
  }

  private static SqlType type(String spelling) {
    String[] parts = (spelling + ":0:0").split(":", -1);
    return new SqlType(
        TypeKind.valueOf(parts[0]), Integer.parseInt(parts[1]), Integer.parseInt(parts[2]));
  }
}
