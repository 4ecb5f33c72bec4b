package io.dpsub.advisor.store;

import io.dpsub.plan.estimate.SizeClassifier;
import io.dpsub.rewrite.Recipe;
import io.dpsub.sql.text.Reason;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What is stored of one statement.
 *
 * @param shape the start of its text with every constant masked, for people to recognise it by
 * @param revision changed by commands but not by drivers, which thereby notice a command's edit
 * @param credits by size class, the least recently used first
 * @param rejected recipes that an operator has ruled out
 */
public record StoredStatement(
    StatementId id,
    String shape,
    int revision,
    Map<Long, StoredCredit> credits,
    List<StoredVerdict> verdicts,
    List<Recipe> rejected,
    Barred barred,
    Notes notes) {

  private static final int LONGEST_SHAPE = 2000;
  private static final int MOST_VERDICTS = 64;

  public StoredStatement {
    shape = shape.substring(0, Math.min(shape.length(), LONGEST_SHAPE));
    credits = Collections.unmodifiableMap(new LinkedHashMap<>(credits));
    verdicts = List.copyOf(verdicts);
    rejected = List.copyOf(rejected);
  }

  /** The words are taken from the whole shape, of which only the start is kept. */
  public static StoredStatement unmeasured(StatementId id, String shape) {
    return empty(id, shape).noting(Notes.NONE.with(StatementWords.of(shape)));
  }

  /** A statement of which nothing is known yet. */
  public static StoredStatement empty(StatementId id, String shape) {
    return new StoredStatement(
        id, shape, 0, Map.of(), List.of(), List.of(), Barred.NONE, Notes.NONE);
  }

  /**
   * The verdict for a use, or else the one that format 1 had for such runs. It told neither
   * streamed runs nor constant arms apart, and kept runs under {@code setMaxRows} in classes of
   * their own.
   */
  public Optional<StoredVerdict> verdict(Use use, boolean capped) {
    long before = capped ? Format1.capped(use.sizeClass()) : use.sizeClass();
    return verdict(use)
        .or(
            () ->
                verdicts.stream()
                    .filter(
                        old ->
                            old.imported()
                                && old.use().prepared() == use.prepared()
                                && SizeClassifier.sameButForArms(old.use().sizeClass(), before))
                    .findFirst());
  }

  /** An operator's pin, which also covers the uses that had not been met when it was made. */
  public Optional<StoredVerdict> pinned() {
    return verdicts.stream()
        .filter(verdict -> verdict.origin() == VerdictOrigin.PINNED)
        .findFirst();
  }

  /** Whether the shape may be only the start of the statement's. */
  public boolean shapeIsCut() {
    return shape.length() == LONGEST_SHAPE;
  }

  /** The recipes that failed or gave another answer, in any use. */
  public Set<Recipe> retired() {
    return verdicts.stream()
        .flatMap(verdict -> verdict.tried().stream())
        .filter(TriedRecipe::retired)
        .map(TriedRecipe::recipe)
        .collect(Collectors.toUnmodifiableSet());
  }

  /** Of all size classes together. */
  public long creditNanos() {
    return credits.values().stream().mapToLong(StoredCredit::nanos).sum();
  }

  public long runs() {
    return credits.values().stream().mapToLong(StoredCredit::runs).sum();
  }

  public boolean hasWinner() {
    return verdicts.stream().anyMatch(verdict -> !verdict.winner().isNative());
  }

  /**
   * Whether an operator has ruled out this recipe, or one that the server may run alike. A pin has
   * said how its recipe is to be planned.
   */
  public boolean isRejected(Recipe recipe) {
    if (rejected.isEmpty()) {
      return false;
    }
    Function<Recipe, Object> identity =
        verdicts.stream()
                .anyMatch(v -> v.origin() == VerdictOrigin.PINNED && v.winner().equals(recipe))
            ? Recipe::effect
            : Recipe::effectHoweverPlanned;
    return rejected.stream().map(identity).anyMatch(identity.apply(recipe)::equals);
  }

  /** Every recipe that it mentions, the native one first. */
  public List<Recipe> recipes() {
    Set<Recipe> recipes = new LinkedHashSet<>(List.of(Recipe.NATIVE));
    verdicts.stream().flatMap(StoredVerdict::recipes).forEach(recipes::add);
    recipes.addAll(rejected);
    return List.copyOf(recipes);
  }

  /** The recipes with a short name, be it today's or the one that format 1 gave them. */
  public List<Recipe> named(String name) {
    return recipes().stream()
        .filter(recipe -> recipe.name().equalsIgnoreCase(name) || Format1.isNamed(recipe, name))
        .toList();
  }

  /** For people, of a statement that has no winner. */
  public String whyNoGain() {
    Reason barredAll = barred.all();
    if (barredAll != null) {
      return "left alone: " + barredAll.description();
    } else if (pinned().isPresent()) {
      return "the original is pinned";
    } else if (!notes.whyNoGain().isEmpty()) {
      return notes.whyNoGain();
    } else if (!rejected.isEmpty()) {
      return "its winner was rejected, and no other has been found yet";
    }
    return verdicts.isEmpty() ? "not measured yet" : "no other plan holds a lead over the original";
  }

  public StatementWords words() {
    return notes.words().equals(StatementWords.NONE) ? StatementWords.of(shape) : notes.words();
  }

  /** The slowest known run of the original, or 0. */
  public long slowestNanos() {
    return verdicts.stream()
        .mapToLong(StoredVerdict::slowestNativeNanos)
        .reduce(notes.slowestNanos(), Math::max);
  }

  /** To be called after the verdicts that they are about have been added. */
  public StoredStatement noting(Notes newer) {
    Notes kept = notes.plus(newer).about(recipes(), hasWinner());
    return new StoredStatement(id, shape, revision, credits, verdicts, rejected, barred, kept);
  }

  public StoredStatement withCredits(Map<Long, StoredCredit> others) {
    return new StoredStatement(id, shape, revision, others, verdicts, rejected, barred, notes);
  }

  /** Adds to what is barred. Where that was the winner, pinned or not, the original runs. */
  public StoredStatement barring(Barred more) {
    Barred all = barred.and(more);
    return new StoredStatement(
        id, shape, revision, credits, dethroned(all::covers), rejected, all, notes);
  }

  /** Replaces the verdicts for the same uses, but what an operator pinned stays. */
  public StoredStatement with(List<StoredVerdict> newer) {
    return replacing(
        newer.stream()
            .filter(
                v ->
                    verdict(v.use())
                        .filter(old -> old.origin() == VerdictOrigin.PINNED)
                        .filter(
                            pin ->
                                v.origin() != VerdictOrigin.PINNED
                                    || !v.winner().equals(pin.winner()))
                        .isEmpty())
            .toList());
  }

  /** Marks this as an edit that running drivers must take up. */
  public StoredStatement revised() {
    int other = ThreadLocalRandom.current().nextInt(1, Integer.MAX_VALUE);
    return new StoredStatement(id, shape, other, credits, verdicts, rejected, barred, notes);
  }

  /** Makes a recipe run in a verdict's use, with no more measuring. */
  public StoredStatement pin(StoredVerdict verdict, Recipe recipe) {
    Set<Object> lifted =
        covered(recipe, verdict.imported())
            .map(Recipe::effectHoweverPlanned)
            .collect(Collectors.toSet());
    return withPlans(
            verdicts,
            rejected.stream()
                .filter(other -> !lifted.contains(other.effectHoweverPlanned()))
                .toList())
        .replacing(List.of(verdict.wonBy(recipe, VerdictOrigin.PINNED)));
  }

  /** Rules a recipe out. Where it was the winner, native runs and learning starts again. */
  public StoredStatement reject(Recipe recipe) {
    boolean imported =
        verdicts.stream()
            .filter(StoredVerdict::imported)
            .flatMap(StoredVerdict::recipes)
            .anyMatch(recipe::equals);
    StoredStatement ruled =
        withPlans(
            verdicts,
            Stream.concat(rejected.stream(), covered(recipe, imported)).distinct().toList());
    return withPlans(dethroned(ruled::isRejected), ruled.rejected);
  }

  private List<StoredVerdict> dethroned(Predicate<Recipe> out) {
    return verdicts.stream()
        .map(v -> out.test(v.winner()) ? v.wonBy(Recipe.NATIVE, VerdictOrigin.LEARNED) : v)
        .toList();
  }

  Optional<StoredVerdict> verdict(Use use) {
    return verdicts.stream().filter(verdict -> verdict.use().equals(use)).findFirst();
  }

  /** Past the limit the oldest unpinned verdicts go. */
  StoredStatement replacing(List<StoredVerdict> newer) {
    Map<Use, StoredVerdict> all = new LinkedHashMap<>();
    for (StoredVerdict verdict : Stream.concat(verdicts.stream(), newer.stream()).toList()) {
      all.remove(verdict.use());
      all.put(verdict.use(), verdict);
    }
    for (var oldest = all.values().iterator(); all.size() > MOST_VERDICTS && oldest.hasNext(); ) {
      if (oldest.next().origin() != VerdictOrigin.PINNED) {
        oldest.remove();
      }
    }
    return withPlans(List.copyOf(all.values()), rejected);
  }

  /** Whether an operator's decision, or a warning of another answer, would be lost with it. */
  boolean hasDecisions() {
    return !rejected.isEmpty() || pinned().isPresent() || !barred.equals(Barred.NONE);
  }

  private StoredStatement withPlans(List<StoredVerdict> otherVerdicts, List<Recipe> otherRejected) {
    return new StoredStatement(
        id, shape, revision, credits, otherVerdicts, otherRejected, barred, notes);
  }

  private static Stream<Recipe> covered(Recipe recipe, boolean imported) {
    return imported ? Format1.withAndWithoutMergeJoins(recipe) : Stream.of(recipe);
  }
}
