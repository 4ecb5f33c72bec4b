package io.dpsub.evaluate;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Where the search for one statement, size class and way of running stands. Each job that is given
 * it carries it on, so it belongs to one thread at a time. Only {@link #tried} need be stored.
 */
public final class SearchState {
  private final Map<Object, Tried> tried = new LinkedHashMap<>();

  /** Starts afresh from an empty list, and resumes from a stored one. */
  public SearchState(List<Tried> stored) {
    stored.forEach(each -> tried.put(each.recipe().effect(), each));
  }

  /** In the order in which they were first run. About a hundred at most. */
  public List<Tried> tried() {
    return List.copyOf(tried.values());
  }
}
