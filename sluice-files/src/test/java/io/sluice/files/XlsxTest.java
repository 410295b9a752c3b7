package io.sluice.files;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.type.Interval;
import io.sluice.data.type.SqlType;
import io.sluice.plan.catalog.ColumnDefinition;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.zip.ZipFile;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;

class XlsxTest extends FileFixture {
  /// The numbers of dates follow ECMA-376, in which 2024-01-31 is 45322.
  @Test
  void cellsAreTypedAndNoneIsAFormula() throws Exception {
    List<ColumnDefinition> columns =
        List.of(
            column("=name", SqlType.TEXT),
            column("n", SqlType.BIGINT),
            column("d", SqlType.DATE),
            column("at", SqlType.TIMESTAMP),
            column("ok", SqlType.BOOLEAN));
    long day = 19_753;
    String path =
        write(
            "a.xlsx",
            Map.of(),
            columns,
            List.of(
                row(
                    "=1+1",
                    42L,
                    day,
                    day * Interval.MICROS_PER_DAY + Interval.MICROS_PER_DAY / 2,
                    true),
                row(" <007>\u0001_x0041_", 1234567890123456789L, -30_000L, null, null)));
    assertThat(cells(path))
        .containsExactly(
            "A1 inlineStr =name",
            "B1 inlineStr n",
            "C1 inlineStr d",
            "D1 inlineStr at",
            "E1 inlineStr ok",
            "A2 inlineStr =1+1",
            "B2 n 42",
            "C2 n 45322.0",
            "D2 n 45322.5",
            "E2 b 1",
            "A3 inlineStr  <007>_x0001__x005F_x0041_",
            "B3 inlineStr 1234567890123456789",
            "C3 inlineStr 1887-11-12");
  }

  @Test
  void everyRowIsWrittenOrNone() throws Exception {
    List<ColumnDefinition> text = List.of(column("t", SqlType.TEXT));
    assertThat(cells(write("a.xlsx", Map.of(), text, Collections.nCopies(5000, row("x")))))
        .hasSize(5001)
        .endsWith("A5001 inlineStr x");
    failure("54000", () -> write("b.xlsx", Map.of(), text, List.of(row("x".repeat(32_768)))));
    assertThat(everyFile()).containsExactly("a.xlsx");
  }

  private static List<String> cells(String path) throws Exception {
    try (ZipFile zip = new ZipFile(path)) {
      var sheet =
          DocumentBuilderFactory.newDefaultInstance()
              .newDocumentBuilder()
              .parse(zip.getInputStream(zip.getEntry("xl/worksheets/sheet1.xml")));
      assertThat(sheet.getElementsByTagName("f").getLength()).isZero();
      NodeList cells = sheet.getElementsByTagName("c");
      return IntStream.range(0, cells.getLength())
          .mapToObj(i -> (Element) cells.item(i))
          .map(
              cell ->
                  cell.getAttribute("r")
                      + " "
                      + cell.getAttribute("t")
                      + " "
                      + cell.getTextContent())
          .toList();
    }
  }
}
