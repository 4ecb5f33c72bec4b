package io.dpsub.pin;

import io.dpsub.config.PinMethod;
import io.dpsub.optimizer.Form;
import io.dpsub.optimizer.PinnedOrder;
import io.dpsub.optimizer.RowCheck;
import io.dpsub.optimizer.WorkerPin;
import io.dpsub.rewrite.Setting;
import java.util.Collections;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * What the server is told for the length of one statement. Making one writes its hints, and it
 * keeps the texts that it was sent in, so keep it for as long as its form. Safe between threads.
 */
public final class Pin {
  /** Changes nothing, for a query that only needs to be undone if it fails. */
  public static final Pin NONE = new Pin(PinMethod.SETTINGS, Map.of(), "", null, "");

  private final PinMethod method;
  private final SortedMap<String, String> settings;
  private final String hint;
  private final @Nullable Form form;
  private final Map<Envelope.Layout, Envelope> envelopes = new ConcurrentHashMap<>();
  private final String precondition;
  private volatile @Nullable Pin demandingNewSnapshot;

  private Pin(
      PinMethod method,
      Map<String, String> settings,
      String hint,
      @Nullable Form form,
      String precondition) {
    this.precondition = precondition;
    this.method = method;
    this.settings = Collections.unmodifiableSortedMap(new TreeMap<>(settings));
    this.hint = hint;
    this.form = form;
  }

  /** The method is one that the session has, and so never {@code AUTO}. */
  public static Pin of(PinMethod method, Form form) {
    Map<String, String> settings = form.recipe().serverSettings();
    PinnedOrder order = form.order();
    String comment = "";
    String advice = "";
    if (order != null && method != PinMethod.SETTINGS) {
      Hints hints = new Hints(order, !form.recipe().settings().contains(Setting.NO_NESTED_LOOPS));
      comment = method == PinMethod.PG_HINT_PLAN ? hints.comment() : "";
      advice = method == PinMethod.PG_PLAN_ADVICE ? hints.advice() : "";
    }
    if (!advice.isEmpty()) {
      settings.put("pg_plan_advice.advice", advice);
    }
    boolean hinted = !comment.isEmpty() || !advice.isEmpty();
    return new Pin(
        hinted ? method : PinMethod.SETTINGS, settings, comment, form, form.precondition());
  }

  /** How the order is pinned; {@code SETTINGS} where there was nothing to hint. */
  public PinMethod method() {
    return method;
  }

  /** Values by name. */
  public SortedMap<String, String> settings() {
    return settings;
  }

  /** A comment to put before the statement, or nothing. */
  public String hint() {
    return hint;
  }

  String precondition() {
    return precondition;
  }

  /** The same, but failing where {@link OlderSnapshots} would mislead its precondition. */
  Pin demandingNewSnapshot() {
    Pin twin = demandingNewSnapshot;
    if (twin == null) {
      String both = OlderSnapshots.CHECK + " OPERATOR(pg_catalog.||) " + precondition;
      twin = new Pin(method, settings, hint, form, both);
      demandingNewSnapshot = twin;
    }
    return twin;
  }

  @Nullable WorkerPin workers() {
    return form == null ? null : form.workers();
  }

  @Nullable RowCheck rowCheck() {
    return form == null ? null : form.rowCheck();
  }

  boolean canRaise() {
    return form != null && form.canRaise();
  }

  Envelope envelope(Envelope.Layout layout) {
    Envelope known = envelopes.get(layout);
    return known != null ? known : envelopes.computeIfAbsent(layout, it -> new Envelope(this, it));
  }
}
