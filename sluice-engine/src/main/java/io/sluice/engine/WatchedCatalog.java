package io.sluice.engine;

import static java.util.Objects.requireNonNull;

import io.sluice.data.error.SluiceException;
import io.sluice.plan.Column;
import io.sluice.plan.catalog.Catalog;
import io.sluice.plan.catalog.FileCatalog;
import io.sluice.plan.catalog.SequenceDefinition;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// Shows the binder only what a [ReusablePlan.Basis] vouches for. Any other question, be it one
/// that [Catalog] gains later, fails before it has an effect.
final class WatchedCatalog implements InvocationHandler {
  private static final Set<String> STABLE =
      Set.of(
          "relation",
          "relations",
          "tablesWithPart",
          "functions",
          "schemas",
          "searchPath",
          "lookupPath",
          "temporarySchema",
          "oids",
          "setting",
          "isAborted",
          "access",
          "userId",
          "rights",
          "user",
          "database");

  private final Catalog session;
  private final ColumnOrigins origins = new ColumnOrigins();
  private final List<Consumer<Catalog>> effects = new ArrayList<>();
  private boolean hasRefused;

  WatchedCatalog(Catalog session) {
    this.session = session;
  }

  Catalog catalog() {
    return proxy(Catalog.class);
  }

  /// Files can change at any time.
  FileCatalog files() {
    return proxy(FileCatalog.class);
  }

  ColumnOrigins origins() {
    return origins;
  }

  /// What the binder has told the session, and each run must tell it again.
  List<Consumer<Catalog>> effects() {
    return effects;
  }

  /// The binder passes over some errors.
  boolean hasRefused() {
    return hasRefused;
  }

  @Override
  @SuppressWarnings("unchecked")
  public @Nullable Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
    switch (method.getName()) {
      case "noteRead" -> origins.noteRead((Long) arguments[0], (List<Column>) arguments[1]);
      case "hideKeys" -> effects.add(Catalog::hideKeys);
      case "useSequences" -> effects.add(useOf((Map<String, SequenceDefinition>) arguments[0]));
      default -> {
        return ask(method, arguments);
      }
    }
    return null;
  }

  private static Consumer<Catalog> useOf(Map<String, SequenceDefinition> named) {
    return catalog -> catalog.useSequences(named);
  }

  private @Nullable Object ask(Method method, Object[] arguments) throws Throwable {
    if (method.getDeclaringClass() != Catalog.class || !STABLE.contains(method.getName())) {
      hasRefused = true;
      throw SluiceException.unsupported("reusing a plan that depends on " + method.getName());
    }
    try {
      return method.invoke(session, arguments);
    } catch (InvocationTargetException failed) {
      throw requireNonNull(failed.getCause());
    }
  }

  private <T> T proxy(Class<T> type) {
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, this));
  }
}
