package io.dpsub.evaluate;

import io.dpsub.rewrite.Recipe;
import java.util.List;

/** Where the recipes to measure come from. Each list has the most promising first. */
interface Candidates {
  /** Those that are known to be good elsewhere. Asking costs nothing. */
  List<Recipe> known();

  /** What the estimates alone suggest. */
  List<Recipe> proposed();

  /** What the plans seen since the last call suggest. */
  List<Recipe> corrected();

  List<Recipe> near(Recipe recipe);

  /** Whether a recipe can serve this call, and may be run at all. */
  boolean allows(Recipe recipe);
}
