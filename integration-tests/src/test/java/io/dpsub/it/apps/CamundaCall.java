package io.dpsub.it.apps;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.camunda.bpm.engine.ProcessEngine;
import org.camunda.bpm.engine.impl.db.DbEntity;
import org.camunda.bpm.engine.query.Query;

/** One request to the engine: a part of a search, asked for by a user or by the system. */
record CamundaCall(CamundaSearch<?> search, Part part, boolean authenticated, int pageSize) {
  private static final int PAGES_SKIPPED = 4;

  enum Part {
    COUNT,
    FIRST,
    LATER
  }

  /** Equal for two pages with the same rows in the same order, up to ties. */
  record Answer(long count, List<Object> sortKeys, List<String> rows) {}

  static List<CamundaCall> all(int pageSize) {
    List<CamundaCall> calls = new ArrayList<>();
    for (CamundaSearch<?> search : CamundaSearch.ALL) {
      for (boolean authenticated : List.of(false, true)) {
        for (Part part : Part.values()) {
          calls.add(new CamundaCall(search, part, authenticated, pageSize));
        }
      }
    }
    return calls;
  }

  String name() {
    return String.join(
        ".",
        search.name(),
        authenticated ? "user" : "system",
        part.name().toLowerCase(Locale.ROOT));
  }

  boolean isPage() {
    return part != Part.COUNT;
  }

  Answer askOf(Camunda camunda) {
    ProcessEngine engine = camunda.engine();
    if (authenticated) {
      engine.getIdentityService().setAuthentication(CamundaSearch.USER, CamundaSearch.GROUPS);
    }
    try {
      return answer(search, engine);
    } finally {
      engine.getIdentityService().clearAuthentication();
    }
  }

  private <T> Answer answer(CamundaSearch<T> typed, ProcessEngine engine) {
    Query<?, T> query = typed.query().apply(engine);
    if (!isPage()) {
      return new Answer(query.count(), List.of(), List.of());
    }
    List<T> page = query.listPage(part == Part.FIRST ? 0 : PAGES_SKIPPED * pageSize, pageSize);
    return new Answer(
        page.size(),
        page.stream().map(typed.sortKey()).toList(),
        page.stream().map(row -> ((DbEntity) row).getId() + " " + row).sorted().toList());
  }
}
