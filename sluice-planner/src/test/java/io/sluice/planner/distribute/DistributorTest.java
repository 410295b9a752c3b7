package io.sluice.planner.distribute;

import static io.sluice.plan.JoinKind.ANTI;
import static io.sluice.plan.JoinKind.FULL;
import static io.sluice.plan.JoinKind.INNER;
import static io.sluice.plan.JoinKind.LEFT;
import static io.sluice.plan.JoinKind.MARK;
import static io.sluice.plan.JoinKind.NULL_AWARE_ANTI;
import static io.sluice.plan.JoinKind.NULL_AWARE_MARK;
import static io.sluice.plan.JoinKind.RIGHT;
import static io.sluice.plan.JoinKind.RIGHT_ANTI;
import static io.sluice.plan.JoinKind.RIGHT_SEMI;
import static io.sluice.plan.JoinKind.SEMI;
import static io.sluice.plan.JoinKind.SINGLE;
import static io.sluice.planner.distribute.PlanKit.HASH_A;
import static io.sluice.planner.distribute.PlanKit.HASH_AB;
import static io.sluice.planner.distribute.PlanKit.HASH_BA;
import static io.sluice.planner.distribute.PlanKit.REPLICATION;
import static io.sluice.planner.distribute.PlanKit.ROUND_ROBIN;
import static io.sluice.planner.distribute.PlanKit.column;
import static io.sluice.planner.distribute.PlanKit.key;
import static io.sluice.planner.distribute.PlanKit.output;
import static io.sluice.planner.distribute.PlanKit.sort;
import static io.sluice.planner.distribute.PlanKit.with;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.type.SqlType;
import io.sluice.plan.Expr;
import io.sluice.plan.JoinKind;
import io.sluice.plan.Plan;
import io.sluice.plan.Position;
import io.sluice.plan.Routing;
import io.sluice.plan.Site;
import io.sluice.plan.Tuning;
import io.sluice.plan.catalog.Distribution;
import io.sluice.plan.hint.Hints;
import io.sluice.planner.Planning;
import io.sluice.planner.check.PlacementChecker;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DistributorTest {
  private static final long BIG = 10_000_000;
  private static final long SMALL = 10;

  private final PlanKit kit = new PlanKit();

  /// The table of join paths. `r` redistributes a side, `b` broadcasts it, and `1` sends it to one
  /// node. `s` keeps each node's share of a replica, and `n` is the stream of `NOT IN`.
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # left     | right      | small | inner | left  | right | full  | null-aware
          key        | key        | none  | local | local | local | local | nR
          key        | key        | right | local | local | local | local | nR
          key        | other      | none  | rR    | rR    | rR    | rR    | nR
          key        | other      | left  | bL    | rR    | bL    | rR    | nR
          other      | key        | none  | rL    | rL    | rL    | rL    | rLnR
          other      | key        | right | bR    | bR    | rL    | rL    | bR
          other      | other      | none  | rLrR  | rLrR  | rLrR  | rLrR  | rLnR
          other      | other      | left  | bL    | rLrR  | bL    | rLrR  | rLnR
          other      | other      | right | bR    | bR    | rLrR  | rLrR  | bR
          keyless    | keyless    | left  | bL    | bR    | bL    | 1L1R  | bR
          keyless    | keyless    | right | bR    | bR    | bL    | 1L1R  | bR
          replicated | key        | left  | local | sL    | local | sL    | sLnR
          replicated | key        | right | local | sL    | local | sL    | sLnR
          replicated | other      | left  | local | sLrR  | local | sLrR  | sLnR
          key        | replicated | right | local | local | sR    | sR    | local
          key        | replicated | left  | sR    | sR    | sR    | sR    | local
          replicated | replicated | none  | local | local | local | local | local
          """)
  void joinsFollowTheTable(
      String left,
      String right,
      String small,
      String inner,
      String leftOuter,
      String rightOuter,
      String full,
      String nullAware) {
    for (JoinKind kind : JoinKind.values()) {
      Plan l = kit.scan("l", distribution(left), small.equals("left") ? SMALL : BIG);
      Plan r = kit.scan("r", distribution(right), small.equals("right") ? SMALL : BIG);
      Plan join =
          left.equals("keyless") ? kit.join(kind, l, r) : kit.join(kind, l, r, key(l, 0, r, 0));
      String expected =
          switch (kind) {
            case INNER -> inner;
            case LEFT, SEMI, ANTI, SINGLE, MARK -> leftOuter;
            case RIGHT, RIGHT_SEMI, RIGHT_ANTI -> rightOuter;
            case FULL -> full;
            case NULL_AWARE_ANTI, NULL_AWARE_MARK -> nullAware;
          };
      assertThat(path(distribute(output(kit.count(join)), true)))
          .as("%s", kind)
          .isEqualTo(expected);
    }
  }

  @Test
  void hashKeysMustMatchInFullAndInOrder() {
    assertThat(pathOfFullJoin(HASH_AB, HASH_AB, 2)).isEqualTo("local");
    assertThat(pathOfFullJoin(HASH_AB, HASH_BA, 2)).isIn("rL", "rR");
    assertThat(pathOfFullJoin(HASH_AB, HASH_A, 1)).isEqualTo("rL");
  }

  @Test
  void innerJoinMakesBothKeysServeAGrouping() {
    Plan l = kit.scan("l", HASH_A, BIG);
    Plan r = kit.scan("r", REPLICATION, SMALL);
    assertThat(shape(kit.count(kit.join(INNER, l, r, key(l, 0, r, 1)), column(r, 1))))
        .isEqualTo("Gather(SINGLE(Join(l,r)))");
  }

  @Test
  void nullExtendedKeyServesAJoinButNotAGrouping() {
    Plan l = kit.scan("l", HASH_A, BIG);
    Plan r = kit.scan("r", HASH_A, BIG);
    Plan s = kit.scan("s", HASH_A, BIG);
    Plan outer = kit.join(FULL, l, r, key(l, 0, r, 0));
    assertThat(shape(kit.join(FULL, outer, s, key(r, 0, s, 0))))
        .isEqualTo("Gather(Join(Join(l,r),s))");
    assertThat(shape(kit.count(outer, column(r, 0)))).contains("Redistribute");
    assertThat(shape(kit.join(FULL, outer, s, new Plan.JoinKey(column(r, 0), column(s, 0), true))))
        .isEqualTo("Gather(Join(Redistribute(Join(l,r)),s))");
  }

  @Test
  void onlyACastWithinTheFamilyKeepsThePlacement() {
    assertThat(shapeOfGroupingByCast(SqlType.numeric(30, 2))).doesNotContain("Redistribute");
    assertThat(shapeOfGroupingByCast(SqlType.DOUBLE)).contains("Redistribute");
    assertThat(shapeOfGroupingByCast(SqlType.TEXT)).contains("Redistribute");
  }

  @Test
  void aggregatesTakeTheShapeThatSuitsTheirGroups() {
    Plan t = kit.scan("t", HASH_A, BIG);
    assertThat(shape(kit.count(t))).isEqualTo("FINAL(Gather(PARTIAL(t)))");
    assertThat(shape(kit.count(t, column(t, 2)))).isEqualTo("FINAL(Gather(PARTIAL(t)))");
    assertThat(shape(kit.count(t, column(t, 1)))).isEqualTo("Gather(SINGLE(Redistribute(t)))");
    assertThat(shape(kit.count(t, column(t, 2), column(t, 0)))).isEqualTo("Gather(SINGLE(t))");

    Plan names = kit.scan("d", REPLICATION, 100_000);
    Plan many = kit.join(INNER, t, names);
    assertThat(shape(kit.count(many, column(names, 0))))
        .isEqualTo("Gather(FINAL(Redistribute(PARTIAL(Join(t,d)))))");
  }

  @Test
  void sortsMergeAndLimitsApplyAgain() {
    Plan t = kit.scan("t", ROUND_ROBIN, BIG);
    assertThat(shape(sort(t, Plan.UNLIMITED))).isEqualTo("Merge(Sort(t))");
    assertThat(shape(new Plan.Limit(sort(t, 15), 10, 5))).isEqualTo("Limit10+5(Merge(Sort(t)))");
    assertThat(shape(kit.count(sort(t, 15)))).isEqualTo("Gather(SINGLE(Sort(Broadcast(Sort(t)))))");
    Plan limit = output(new Plan.Limit(t, 10, 5));
    assertThat(describe(distribute(limit, true))).isEqualTo("Limit10+5(Gather(Limit15+0(t)))");
    assertThat(describe(distribute(limit, false))).isEqualTo("Limit10+5(Gather(Limit15+0(t)))");
  }

  @Test
  void scalarSubqueryLeavesOrderedRowsInPlace() {
    Plan l = kit.scan("l", ROUND_ROBIN, BIG);
    Plan r = kit.scan("r", HASH_A, BIG);
    Plan query = output(kit.join(SINGLE, l, r, key(l, 0, r, 0)));
    assertThat(path(distribute(query, true))).isEqualTo("bR");
    assertThat(path(distribute(query, false))).isEqualTo("rL");
  }

  @Test
  void unionsReadAReplicaOnceAndKeepTheirOrder() {
    Plan t = kit.scan("t", HASH_A, BIG);
    Plan hashed = kit.union(t, kit.scan("u", HASH_A, BIG));
    Plan mixed = kit.union(t, kit.scan("r", REPLICATION, SMALL));
    assertThat(shape(hashed)).isEqualTo("Gather(UnionAll(t,u))");
    assertThat(shape(kit.count(hashed, column(hashed, 0))))
        .isEqualTo("Gather(SINGLE(UnionAll(t,u)))");
    assertThat(shape(mixed)).isEqualTo("Gather(UnionAll(t,Share(r)))");
    assertThat(shape(kit.count(mixed))).isEqualTo("FINAL(Gather(PARTIAL(UnionAll(t,Share(r)))))");
  }

  @Test
  void cteStaysWhereItsRowsAre() {
    Plan t = kit.scan("t", HASH_A, BIG);
    Plan scan = kit.cteScan(99, t);
    assertThat(shape(with(99, Site.COORDINATOR, t, scan))).isEqualTo("Gather(With(t,CteScan))");
    assertThat(shape(with(99, Site.COORDINATOR, t, kit.count(scan, column(scan, 0)))))
        .isEqualTo("Gather(With(t,SINGLE(CteScan)))");
  }

  @Test
  void fileIsScatteredOnlyToMeetSomethingBigger() {
    Plan big = kit.file(BIG);
    Plan small = kit.scan("t", HASH_A, SMALL);
    assertThat(shape(kit.count(kit.join(INNER, big, small, key(big, 0, small, 0)))))
        .isEqualTo("SINGLE(Join(f,Gather(t)))");
    Plan bigger = kit.scan("t", HASH_A, 10 * BIG);
    assertThat(
            path(
                distribute(
                    output(kit.count(kit.join(INNER, bigger, big, key(bigger, 0, big, 0)))), true)))
        .isEqualTo("rR");
  }

  @Test
  void writesArriveAtTheirTarget() {
    Plan t = kit.scan("t", HASH_A, BIG);
    assertThat(shapeOfInsert(t, HASH_A)).isEqualTo("Insert(t)");
    assertThat(shapeOfInsert(t, ROUND_ROBIN)).isEqualTo("Insert(t)");
    assertThat(shapeOfInsert(t, HASH_AB)).isEqualTo("Insert(Redistribute(t))");
    assertThat(shapeOfInsert(kit.file(BIG), ROUND_ROBIN)).isEqualTo("Insert(RoundRobin(f))");
    assertThat(shapeOfInsert(kit.series(5), REPLICATION)).isEqualTo("Insert(Series)");
    assertThat(shapeOfInsert(sort(t, Plan.UNLIMITED), ROUND_ROBIN))
        .isEqualTo("Insert(Sort(Range(t)))");
    assertThat(shape(kit.insert(t, ROUND_ROBIN, true))).isEqualTo("Gather(Insert(t))");
    assertThat(shape(kit.insert(t, REPLICATION, true)))
        .isEqualTo("With(Gather(t),With(Insert(Broadcast(CteScan)),CteScan))");
  }

  @Test
  void statementWithoutTablesHasNoStreams() {
    Plan file = kit.file(BIG);
    Plan query = output(kit.count(kit.join(INNER, file, kit.series(BIG)), column(file, 0)));
    assertThat(distribute(query, true)).isSameAs(query);
  }

  private String pathOfFullJoin(Distribution left, Distribution right, int keyCount) {
    Plan l = kit.scan("l", left, BIG);
    Plan r = kit.scan("r", right, BIG);
    Plan.JoinKey[] keys =
        IntStream.range(0, keyCount).mapToObj(i -> key(l, i, r, i)).toArray(Plan.JoinKey[]::new);
    return path(distribute(output(kit.join(FULL, l, r, keys)), true));
  }

  private String shapeOfGroupingByCast(SqlType type) {
    Plan t = kit.scan("t", HASH_A, BIG);
    Plan cast = kit.project(t, new Expr.Cast(column(t, 0).ref(), type, true, Position.NONE));
    return shape(kit.count(cast, column(cast, 0)));
  }

  private String shapeOfInsert(Plan input, Distribution target) {
    return describe(distribute(kit.insert(input, target, false), true));
  }

  private String shape(Plan query) {
    return describe(distribute(output(query), true));
  }

  private Plan distribute(Plan statement, boolean preserveOrder) {
    Plan distributed =
        Distributor.distribute(
            statement, new Planning(kit, kit, kit.ids, Tuning.of(4, preserveOrder), new Hints()));
    PlacementChecker.check(distributed, preserveOrder);
    return distributed;
  }

  private static Distribution distribution(String side) {
    return switch (side) {
      case "key" -> HASH_A;
      case "replicated" -> REPLICATION;
      default -> HASH_BA;
    };
  }

  private static String path(Plan plan) {
    Site site = Site.COORDINATOR;
    while (!(plan instanceof Plan.Join join)) {
      site = plan instanceof Plan.Stream stream ? stream.senders() : site;
      plan = plan.inputs().getFirst();
    }
    String moves = move(join.left(), site, "L") + move(join.right(), site, "R");
    return moves.isEmpty() ? "local" : moves;
  }

  private static String move(Plan input, Site site, String side) {
    if (!(input instanceof Plan.Stream stream)) {
      return input instanceof Plan.Share ? "s" + side : "";
    }
    return switch (stream.routing()) {
      case Routing.Redistribute _ -> "r" + side;
      case Routing.Broadcast _ -> (site == Site.ONE_NODE ? "1" : "b") + side;
      case Routing.NullAware _ -> "n" + side;
      case Routing.NullsStay _ -> "r" + side;
      case Routing.Gather _ -> "g" + side;
      case Routing.RoundRobin _ -> "s" + side;
      default -> stream.routing().getClass().getSimpleName() + "(";
    };
  }

  private static String describe(Plan node) {
    String name =
        switch (node) {
          case Plan.Scan scan -> scan.alias();
          case Plan.Stream(_, _, Routing.Gather(var keys)) when !keys.isEmpty() -> "Merge";
          case Plan.Stream stream -> stream.routing().getClass().getSimpleName();
          case Plan.Aggregate aggregate -> aggregate.phase().name();
          case Plan.Limit limit -> "Limit" + limit.count() + "+" + limit.offset();
          default -> node.getClass().getSimpleName();
        };
    String inputs =
        node.inputs().stream().map(DistributorTest::describe).collect(Collectors.joining(","));
    return node instanceof Plan.Output
        ? inputs
        : inputs.isEmpty() ? name : name + "(" + inputs + ")";
  }
}
