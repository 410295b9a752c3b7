package io.sluice.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.error.SluiceException;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ScriptTest {
  @Test
  void splitsAtSemicolonsOutsideQuotesAndComments() {
    assertThat(Script.split("a ';' \";\" $x$;$x$ E'\\';' /* ; */; -- ;\n ;; b"))
        .containsExactly(
            new Script.Piece("a ';' \";\" $x$;$x$ E'\\';' /* ; */", 0, true),
            new Script.Piece("b", 43, false));
    assertThat(Script.split(" -- nothing\n/* here */")).isEmpty();
  }

  @Test
  void anOpenQuoteOrCommentRunsToTheEnd() {
    for (String open : List.of("a 'b'';", "a \";", "a $$;", "a E'\\';\\", "/* /* */ ;")) {
      assertThat(Script.split(open)).containsExactly(new Script.Piece(open, 0, false));
    }
  }

  @Test
  void anyTextSplitsAndFailsOnlyWithAPlacedError() {
    String[] parts =
        "SELECT,FROM,t,i,(,),',\",$$,$1,E',\\,/*,*/,--,\n,;,1,.,e,*,+,-,::,AS,IN,NOT,U&,é,\0,{, , , "
            .split(",", -1);
    Fixture fixture = Fixture.withTables();
    Random random = new Random(1);
    for (int run = 0; run < 5_000; run++) {
      StringBuilder text = new StringBuilder(run % 2 == 0 ? "SELECT " : "");
      random.ints(random.nextInt(8), 0, parts.length).forEach(part -> text.append(parts[part]));
      String sql = text.toString();
      Script.split(sql)
          .forEach(piece -> assertThat(sql.startsWith(piece.text(), piece.offset())).isTrue());
      try {
        fixture.bind(sql);
      } catch (SluiceException error) {
        assertThat(error.report().offset()).as(sql).isBetween(0, sql.length());
      }
    }
  }
}
