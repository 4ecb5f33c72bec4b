package io.dpsub.rewrite;

import io.dpsub.sql.bind.Claim;
import io.dpsub.sql.text.Edit;
import io.dpsub.sql.text.Span;
import java.util.List;
import java.util.Set;

/**
 * One place where a rule is sound.
 *
 * @param promising whether it looks worth measuring
 * @param claims the catalog facts that the edits rely on, which the server is made to confirm
 * @param scope the text in which names move or get new neighbours. Each that is copied must keep
 *     its owner, or the site gives no form
 */
public record Site(boolean promising, List<Edit> edits, Set<Claim> claims, Span scope) {
  /** One that moves no name. */
  public Site(boolean promising, Edit edit, Set<Claim> claims) {
    this(promising, List.of(edit), claims, new Span(0, 0));
  }
}
