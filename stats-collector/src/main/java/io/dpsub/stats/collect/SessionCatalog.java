package io.dpsub.stats.collect;

import io.dpsub.stats.Catalog;
import io.dpsub.stats.CatalogUnavailableException;
import io.dpsub.stats.RelationName;
import io.dpsub.stats.Routine;
import io.dpsub.stats.SessionContext;
import io.dpsub.stats.Table;
import io.dpsub.stats.read.Login;
import io.dpsub.stats.read.RoutineName;
import io.dpsub.stats.read.RoutineReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.slf4j.LoggerFactory;

/**
 * Resolves one session's names: from the cache, else from the snapshot, else from the server.
 *
 * @param serverFirst whether the others serve only when the server does not answer in time
 */
record SessionCatalog(
    FactCache cache,
    FactLoader loader,
    SnapshotFacts snapshot,
    SessionContext session,
    Duration patience,
    boolean serverFirst)
    implements Catalog {
  private static final Subject LOGIN = new Subject.OfLogin();

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // It only fills the cache for the next caller.
  public Map<RelationName, Table> tables(Set<RelationName> names) {
    long start = System.nanoTime();
    List<String> path = List.of();
    if (names.stream().anyMatch(name -> name.schema() == null)) {
      try {
        path = searchPath(start);
      } catch (CatalogUnavailableException e) {
        Set<RelationName> later = Set.copyOf(names);
        loader
            .load(Set.of(LOGIN))
            .thenRun(
                () -> {
                  if (cache.get(LOGIN) != null) {
                    new SessionCatalog(cache, loader, snapshot, session, Duration.ZERO, false)
                        .tables(later);
                  }
                });
        throw e;
      }
    }
    List<String> schemas = path;
    return find(names, name -> candidates(name, schemas), Table.class, start);
  }

  @Override
  public Map<String, Routine> functions(Set<String> names) {
    return routines(names, RoutineName::function);
  }

  @Override
  public Map<String, Routine> operators(Set<String> symbols) {
    return routines(symbols, RoutineName::operator);
  }

  @Override
  public Map<String, Routine> types(Set<String> names) {
    Map<String, Routine> types = everyType(names);
    types.values().removeIf(Routine::builtIn);
    return types;
  }

  @Override
  public Map<String, Routine> everyType(Set<String> names) {
    return routines(names, RoutineReader::typeWritten);
  }

  private Map<String, Routine> routines(Set<String> names, Function<String, RoutineName> naming) {
    return find(
        names,
        name -> List.of(new Subject.OfRoutine(naming.apply(name))),
        Routine.class,
        System.nanoTime());
  }

  private List<String> searchPath(long start) {
    Map<Subject, Login> login = find(Set.of(LOGIN), List::of, Login.class, start);
    return Objects.requireNonNull(login.get(LOGIN)).schemas(session);
  }

  private List<Subject> candidates(RelationName name, List<String> path) {
    List<Subject> candidates = new ArrayList<>();
    for (String schema : name.schema() == null ? path : List.of(name.schema())) {
      candidates.add(new Subject.OfTable(session.role(), new RelationName(schema, name.name())));
    }
    return candidates;
  }

  /** For each name, the first of its candidates that exists. */
  @SuppressWarnings("FutureReturnValueIgnored") // A refresh changes the generation if it must.
  private <N, V> Map<N, V> find(
      Set<N> names, Function<N, List<Subject>> candidates, Class<V> type, long start) {
    if (serverFirst) {
      tryServer(
          names.stream()
              .flatMap(name -> candidates.apply(name).stream())
              .collect(Collectors.toSet()),
          start);
    }
    Lookup<N, V> lookup = new Lookup<>(cache, names, candidates, type);
    if (lookup.isUndecided() && cache.isComplete()) {
      SnapshotFacts.Found found = snapshot.read(lookup.wanted(), cache.epoch());
      if (found.partial()) {
        tryServer(lookup.wanted(), start);
      }
      Map<Subject, Fact> stored = new HashMap<>(found.facts());
      stored.replaceAll(cache::offer);
      lookup.retry(stored);
      stored.values().removeIf(Fact::isRecent);
      if (!stored.isEmpty()) {
        loader.load(stored.keySet());
      }
    }
    if (!lookup.wanted().isEmpty()) {
      try {
        lookup.retry(await(loader.load(lookup.wanted()), start));
      } catch (CatalogUnavailableException e) {
        // Otherwise we only asked whether names that were missing still are.
        if (lookup.isUndecided()) {
          throw e;
        }
      }
    }
    if (lookup.isUndecided()) {
      throw new CatalogUnavailableException("A table is locked for a change", null);
    }
    return lookup.found();
  }

  /** Fills the cache if the server answers in time. */
  private void tryServer(Set<Subject> subjects, long start) {
    try {
      if (!subjects.isEmpty()) {
        await(loader.load(subjects), start);
      }
    } catch (CatalogUnavailableException e) {
      LoggerFactory.getLogger(SessionCatalog.class).debug("Using stored facts: {}", e.getMessage());
    }
  }

  private <T> T await(CompletableFuture<T> read, long start) {
    try {
      long left = TimeUnit.NANOSECONDS.convert(patience) - (System.nanoTime() - start);
      return read.get(left, TimeUnit.NANOSECONDS);
    } catch (TimeoutException e) {
      throw new CatalogUnavailableException("The catalog is still being read", null);
    } catch (ExecutionException e) {
      Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
      throw new CatalogUnavailableException(
          "The catalog could not be read: " + cause.getMessage(), cause);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CatalogUnavailableException("Interrupted while waiting for the catalog", e);
    }
  }
}
