package io.dpsub.optimizer;

import io.dpsub.plan.planner.PlanInputs;
import io.dpsub.rewrite.PlainSpelling;
import io.dpsub.rewrite.Recipe;
import io.dpsub.rewrite.parts.KeyLimit;
import io.dpsub.sql.bind.Claim;
import io.dpsub.sql.bind.ClaimChecks;
import io.dpsub.sql.facts.Cuts;
import io.dpsub.sql.facts.LockOrder;
import io.dpsub.sql.facts.Privileges;
import io.dpsub.sql.syntax.QuerySyntax;
import io.dpsub.sql.syntax.WriteSyntax;
import io.dpsub.sql.text.Edit;
import io.dpsub.sql.text.Fingerprint;
import io.dpsub.sql.text.Lexer;
import io.dpsub.sql.text.Reason;
import io.dpsub.sql.text.Refusal;
import io.dpsub.sql.text.RewrittenSql;
import io.dpsub.sql.text.Span;
import io.dpsub.sql.text.SqlWriter;
import io.dpsub.sql.text.StatementText;
import io.dpsub.stats.RelationName;
import io.dpsub.stats.Witness;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes the recipes of one statement out, and derives what makes each form safe. */
final class FormWriter {
  /** What a form is written for. */
  enum Purpose {
    /** To be measured, or sent unmeasured. */
    TRIAL,
    /** Its order was read back when it was measured, and a caller is waiting. */
    WINNER,
    /** Its cut stays as written. */
    STANDALONE
  }

  private final StatementText text;
  private final @Nullable WriteSyntax write;
  private final Understanding understood;
  private final WriteTarget target;
  private final Precondition precondition;

  /** What a form with steps must confirm besides. */
  private final Optional<String> rightToExecute;

  FormWriter(
      StatementText text,
      @Nullable WriteSyntax write,
      WriteTarget target,
      Understanding understood,
      Precondition precondition) {
    this.target = target;
    this.precondition = precondition;
    this.text = text;
    this.write = write;
    this.understood = understood;
    rightToExecute = Privileges.toExecute(understood.catalog());
  }

  Form original() {
    RewrittenSql query = asWritten();
    return new Form(Recipe.NATIVE, statement(query), query, null, "", false, null, false);
  }

  Reading.@Nullable Refused obstacle(int maxRows) {
    try {
      cut(understood instanceof Understanding.Whole whole ? whole.written() : null, maxRows);
      return null;
    } catch (Refusal refusal) {
      return Reading.Refused.of(refusal);
    }
  }

  /** Whether it has a LIMIT without ORDER BY, which a form serves only while it drops no row. */
  boolean cutsUnordered() {
    return understood instanceof Understanding.Whole whole
        && whole.written().cuts().outermost(0) instanceof Cuts.Checked
        && Objects.requireNonNull(whole.written().statement().query().syntax()).orderBy().isEmpty();
  }

  Optional<Form> write(Recipe recipe, List<@Nullable Object> values, int maxRows, Purpose purpose) {
    if (!target.allows(recipe)) {
      return Optional.empty();
    }
    try {
      if (understood instanceof Understanding.Whole whole) {
        return whole
            .after(recipe.steps())
            .flatMap(
                stage ->
                    write(
                            recipe,
                            stage,
                            values,
                            purpose == Purpose.STANDALONE
                                ? new Cuts.AsWritten(Set.of(), List.of())
                                : cut(stage, maxRows))
                        .map(
                            form ->
                                purpose == Purpose.WINNER ? form : withCheckedOrder(form, stage)));
      }
      return recipe.steps().isEmpty() && recipe.orders().isEmpty()
          ? Optional.of(withSettingsOnly(recipe, cut(null, maxRows)))
          : Optional.empty();
    } catch (Refusal refusal) {
      return Optional.empty();
    }
  }

  private static Form withCheckedOrder(Form form, Stage stage) {
    PinnedOrder order = form.order();
    if (order != null) {
      stage.derivation().checkOrder(stage.joins().edits(order.joins()));
    }
    return form;
  }

  /** The statement of a form that was written here, with only its steps and its order. */
  RewrittenSql unguarded(Form form) {
    if (!(understood instanceof Understanding.Whole whole)) {
      return statement(asWritten());
    }
    Stage stage = whole.after(form.recipe().steps()).orElseThrow();
    PinnedOrder order = form.order();
    RewrittenSql sql =
        stage.derivation().write(order == null ? List.of() : stage.joins().edits(order.joins()));
    return statement(
        form.recipe().steps().isEmpty() ? sql : PlainSpelling.of(sql, whole.written().statement()));
  }

  /** The stage is null for a query that is known only in outline, which has no cut of its own. */
  private Cuts.Outermost cut(@Nullable Stage stage, int maxRows) {
    int cap = write == null ? maxRows : 0;
    if (stage == null) {
      return cap == 0
          ? new Cuts.AsWritten(Set.of(), List.of())
          : new Cuts.Checked(Set.of(), List.of(), "", cap, -1);
    }
    Cuts.Outermost cut = stage.cuts().outermost(cap);
    if (write != null && (cut instanceof Cuts.Checked || stage.cuts().checksInnerPage())) {
      // Rows that are written cannot be checked first.
      throw new Refusal(Reason.TIES_MAY_CROSS_CUT, "the LIMIT of a write");
    }
    return cut;
  }

  private Form withSettingsOnly(Recipe recipe, Cuts.Outermost cut) {
    RewrittenSql query = tagged(asWritten(), recipe);
    RowCheck check = cut instanceof Cuts.Checked checked ? new RowCheck(checked.rows(), -1) : null;
    return new Form(
        recipe,
        statement(query),
        query,
        null,
        precondition.sql(false, List.of(), List.of()),
        true,
        check,
        false);
  }

  private Optional<Form> write(
      Recipe recipe, Stage stage, List<@Nullable Object> values, Cuts.Outermost cut) {
    if (recipe.orders().isEmpty()) {
      return Optional.of(form(recipe, stage, null, cut));
    }
    return stage
        .replay(recipe, stage.planner(PlanInputs.DEFAULT.withParameters(values)))
        .map(
            plan ->
                form(
                    recipe,
                    stage,
                    new PinnedOrder(stage.joins().blocks(), plan.joins(), plan.sizes()),
                    cut));
  }

  private Form form(Recipe recipe, Stage stage, @Nullable PinnedOrder order, Cuts.Outermost cut) {
    List<Edit> edits = new ArrayList<>(cut.edits());
    Set<Claim> claims = new HashSet<>(stage.derivation().claims());
    Set<Witness> witnesses = new HashSet<>(cut.witnesses());
    if (order != null) {
      edits.addAll(stage.joins().edits(order.joins()));
      claims.addAll(stage.joins().reliance().claims());
    }
    RowCheck check = null;
    String suffix = "";
    if (cut instanceof Cuts.Checked checked) {

      suffix = checked.suffix();
      check =
          new RowCheck(
              checked.rows(),
              checked.marker() < 0 ? -1 : stage.derivation().callerIndexes().get(checked.marker()));
    }
    for (Claim claim : claims) {
      if (claim instanceof Claim.Unchanged rows) {
        witnesses.add(rows.witness());
      }
    }
    List<Edit> keyLimits = KeyLimit.edits(stage.statement());
    edits.addAll(keyLimits);
    List<String> rights = new ArrayList<>(ClaimChecks.privileges(claims));
    if (!recipe.steps().isEmpty()) {
      rightToExecute.ifPresent(rights::add);
    }
    RewrittenSql query = tagged(withClaims(stage, edits, claims, suffix), recipe);
    boolean moved = order != null || !recipe.steps().isEmpty();
    boolean plainNullEquality = false;
    // A rule may have simplified an outer join of the written text, as an order may one of its own.
    for (Stage each :
        moved ? List.of(((Understanding.Whole) understood).written(), stage) : List.<Stage>of()) {
      witnesses.addAll(each.joins().reliance().witnesses());
      plainNullEquality |= each.joins().reliance().plainNullEquality();
    }
    return new Form(
        recipe,
        statement(query),
        query,
        order,
        precondition.with(witnesses).sql(plainNullEquality, lockOrder(), rights),
        stage.canRaise() || stage.cuts().checksInnerPage() || !keyLimits.isEmpty(),
        check,
        order != null && order.differsFromWritten(),
        moved ? stage.shape() : "",
        null);
  }

  /**
   * The checks come first, where no CTE of the user's can hide a table from them. After a rule the
   * original is among them, unread: whatever the server has against it, it has against the form.
   */
  private RewrittenSql withClaims(Stage stage, List<Edit> edits, Set<Claim> claims, String suffix) {
    RewrittenSql original = stage.derivation().steps().isEmpty() ? null : asWritten();
    String checks =
        Stream.of(
                original == null ? "" : "dpsub_check0 AS (" + original.text() + ")",
                ClaimChecks.ctes(claims))
            .filter(ctes -> !ctes.isEmpty())
            .collect(Collectors.joining(", "));
    QuerySyntax.With with = Objects.requireNonNull(stage.statement().query().syntax()).with();
    if (with != null && !checks.isEmpty()) {
      edits.add(Edit.suffixing(with.keywords(), " " + checks + ","));
    }
    String prefix = with == null && !checks.isEmpty() ? "WITH " + checks + " " : "";
    RewrittenSql sql = stage.derivation().write(edits);
    List<Integer> markers = new ArrayList<>(sql.parameterOrder());
    if (original != null) {
      // A page's wrapping has markers of its own ahead of the query's WITH.
      String ahead = with == null ? "" : sql.text().substring(0, sql.text().indexOf(checks));
      markers.addAll(text.withBody(ahead).markers().length, original.parameterOrder());
    }
    if (Set.copyOf(markers).size() != understood.query().markers().length) {
      throw new IllegalStateException("a parameter was lost");
    }
    return new RewrittenSql(prefix + sql.text() + suffix, List.copyOf(markers));
  }

  private List<RelationName> lockOrder() {
    List<RelationName> names = new ArrayList<>();
    if (write != null && write.target() != null) {
      names.add(write.target());
    }
    names.addAll(LockOrder.of(((Understanding.Whole) understood).written().statement()));
    return names;
  }

  private RewrittenSql asWritten() {
    return new SqlWriter(understood.query()).verbatim(new Span(0, understood.end())).result();
  }

  private RewrittenSql statement(RewrittenSql query) {
    return write == null
        ? query
        : new RewrittenSql(write.before() + query.text() + write.after(), query.parameterOrder());
  }

  /**
   * The tag follows the first keyword, because pg_stat_statements drops a comment before it. The
   * recipe's name gives each recipe a text of its own: the server would keep a prepared plan
   * whatever the settings.
   */
  private RewrittenSql tagged(RewrittenSql query, Recipe recipe) {
    String sql = query.text();
    int offset = 0;
    while (!Lexer.continuesName(sql.charAt(offset))) {
      offset++;
    }
    while (Lexer.continuesName(sql.charAt(offset))) {
      offset++;
    }
    String tags =
        " /* dpsub:" + Fingerprint.of(text).tag() + " */ /* plan " + recipe.name() + " */";
    return new RewrittenSql(
        sql.substring(0, offset) + tags + sql.substring(offset), query.parameterOrder());
  }
}
