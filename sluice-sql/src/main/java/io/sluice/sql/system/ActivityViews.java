package io.sluice.sql.system;

import io.sluice.data.type.Interval;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.plan.catalog.Activity;
import io.sluice.plan.catalog.Catalog;
import io.sluice.plan.catalog.NodeStatus;
import io.sluice.plan.catalog.QueryStatus;
import io.sluice.plan.catalog.RejectedRow;
import io.sluice.plan.catalog.RelationName;
import io.sluice.plan.catalog.Schemas;
import io.sluice.plan.catalog.SessionStatus;
import io.sluice.plan.function.FunctionKind;
import io.sluice.plan.function.Volatility;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Declares the views and functions that show and stop what a database is doing.
final class ActivityViews {
  private static final String HIDDEN = "<insufficient privilege>";

  private ActivityViews() {}

  static List<SystemRelation> relations() {
    return List.of(
        view(
            12_501,
            "sluice_nodes",
            "name role state address pid:int8 shards:int4 note",
            catalog -> catalog.activity().nodes(),
            ActivityViews::ofNode),
        view(
            12_502,
            "sluice_queries",
            """
            id:int8 pid:int4 username:name state started:timestamptz ended:timestamptz duration:interval
            rows:int8 memory_bytes:int8 spilled_bytes:int8 sqlstate error query
            """,
            catalog -> catalog.activity().queries(),
            ActivityViews::ofQuery),
        view(
            12_503,
            "sluice_rejects",
            "file line:int8 column_name sqlstate error text",
            Catalog::rejectedRows,
            ActivityViews::ofReject),
        view(
            12_226,
            "pg_stat_activity",
            """
            datid:oid=%d datname:name=%s pid:int4 leader_pid:int4 usesysid:oid usename:name
            application_name client_addr client_hostname client_port:int4 backend_start:timestamptz
            xact_start:timestamptz query_start:timestamptz state_change:timestamptz wait_event_type
            wait_event state backend_xid backend_xmin query_id:int8 query backend_type
            """
                .formatted(PgRelations.DATABASE, Catalog.DATABASE),
            catalog -> catalog.activity().sessions(),
            ActivityViews::ofSession));
  }

  static List<SystemFunction> functions() {
    return List.of(
        SystemFunction.of(
            "pg_backend_pid",
            List.of(),
            SqlType.INTEGER,
            (system, _) -> system.catalog().sessionId()),
        signal("pg_cancel_backend", Activity::cancel),
        signal("pg_terminate_backend", Activity::terminate));
  }

  private static @Nullable Object ofNode(NodeStatus node, String column) {
    return switch (column) {
      case "name" -> node.name();
      case "role" -> node.role();
      case "state" -> node.state();
      case "address" -> node.address();
      case "pid" -> node.pid();
      case "shards" -> node.shards();
      default -> node.note();
    };
  }

  private static @Nullable Object ofQuery(QueryStatus query, String column) {
    Optional<QueryStatus.Details> details = Optional.ofNullable(query.details());
    return switch (column) {
      case "id" -> query.id();
      case "pid" -> query.pid();
      case "username" -> query.user();
      case "state" -> query.state().label();
      case "started" -> micros(query.start());
      case "ended" ->
          query.state().hasEnded() ? micros(query.start().plus(query.duration())) : null;
      case "duration" -> new Interval(0, 0, TimeUnit.MICROSECONDS.convert(query.duration()));
      case "rows" -> details.map(QueryStatus.Details::rows).orElse(null);
      case "memory_bytes" -> details.map(QueryStatus.Details::peakBytes).orElse(null);
      case "spilled_bytes" -> details.map(QueryStatus.Details::spilledBytes).orElse(null);
      case "sqlstate" ->
          details
              .map(QueryStatus.Details::failure)
              .map(failure -> failure.state().code())
              .orElse(null);
      case "error" ->
          details.map(QueryStatus.Details::failure).map(QueryStatus.Failure::message).orElse(null);
      default -> details.map(QueryStatus.Details::text).orElse(HIDDEN);
    };
  }

  private static @Nullable Object ofSession(SessionStatus session, String column) {
    Optional<SessionStatus.Details> details = Optional.ofNullable(session.details());
    Optional<InetSocketAddress> client = details.map(SessionStatus.Details::client);
    return switch (column) {
      case "pid" -> session.pid();
      case "usesysid" -> session.userId();
      case "usename" -> session.user();
      case "application_name" -> session.application();
      case "client_addr" ->
          client.map(address -> address.getAddress().getHostAddress()).orElse(null);
      case "client_port" -> client.map(InetSocketAddress::getPort).orElse(null);
      case "backend_start" ->
          details.map(SessionStatus.Details::start).map(ActivityViews::micros).orElse(null);
      case "xact_start" ->
          details
              .map(SessionStatus.Details::transactionStart)
              .map(ActivityViews::micros)
              .orElse(null);
      case "query_start" ->
          details.map(SessionStatus.Details::queryStart).map(ActivityViews::micros).orElse(null);
      case "state" -> details.map(seen -> seen.state().label()).orElse(null);
      case "query" -> details.map(SessionStatus.Details::query).orElse(HIDDEN);
      case "backend_type" -> details.map(_ -> "client backend").orElse(null);
      default -> null;
    };
  }

  private static @Nullable Object ofReject(RejectedRow row, String column) {
    return switch (column) {
      case "file" -> row.file();
      case "line" -> row.line();
      case "column_name" -> row.column();
      case "sqlstate" -> row.sqlState();
      case "error" -> row.message();
      default -> row.text();
    };
  }

  private static long micros(Instant instant) {
    return ChronoUnit.MICROS.between(Instant.EPOCH, instant);
  }

  private static <T> SystemRelation view(
      long oid,
      String name,
      String columns,
      Function<Catalog, List<T>> items,
      BiFunction<T, String, @Nullable Object> values) {
    return SystemRelation.of(
        oid,
        new RelationName(Schemas.SYSTEM, name),
        columns,
        system ->
            items.apply(system.catalog()).stream()
                .<SystemRow>map(item -> (column, _) -> values.apply(item, column))
                .toList());
  }

  private static SystemFunction signal(String name, BiPredicate<Activity, Integer> action) {
    return SystemFunction.of(
            name,
            List.of(TypeKind.INTEGER),
            SqlType.BOOLEAN,
            (system, in) -> action.test(system.catalog().activity(), (int) in.number(0)))
        .as(FunctionKind.SCALAR, Volatility.VOLATILE);
  }
}
