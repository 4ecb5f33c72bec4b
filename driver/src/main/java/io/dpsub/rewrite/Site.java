package io.dpsub.rewrite;

import io.dpsub.sql.bind.Claim;
import io.dpsub.sql.text.Edit;
import java.util.List;
import java.util.Set;

/**
 * One place where a rule is sound.
 *
 * @param promising whether it looks worth measuring
 * @param edits to the normal form
 * @param claims the catalog facts that the edits rely on, which the server is made to confirm
 */
public record Site(Step step, boolean promising, List<Edit> edits, Set<Claim> claims) {}
