package io.dpsub.it.fuzz;

import io.dpsub.it.fuzz.shapes.ShapeStatement;
import io.dpsub.it.fuzz.shapes.ShapeTables;

/** A round's tables, and queries over them. */
sealed interface Generator {
  static Generator of(Campaign campaign, long seed, Dice dice, ShapeTables.Caseless caseless) {
    String schema = "world_" + seed;
    return campaign.playsJoins(seed)
        ? new OfJoins(dice, new World(dice, schema))
        : new OfShapes(dice, new ShapeTables(dice, schema, caseless), campaign);
  }

  String schema();

  String script();

  Specimen next(boolean prepared);

  /** Any joins, for the join search. */
  record OfJoins(Dice dice, World world) implements Generator {
    @Override
    public String schema() {
      return world.schema();
    }

    @Override
    public String script() {
      return world.script();
    }

    @Override
    public Specimen next(boolean prepared) {
      Expressions expressions = new Expressions(dice, prepared, dice.percent(4));
      return new Specimen(
          new Queries(dice, world, expressions).statement(), prepared, false, false);
    }
  }

  /** What the rules act on. */
  record OfShapes(Dice dice, ShapeTables tables, Campaign campaign) implements Generator {
    @Override
    public String schema() {
      return tables.schema();
    }

    @Override
    public String script() {
      return tables.script();
    }

    @Override
    public Specimen next(boolean prepared) {
      ShapeStatement statement =
          new ShapeStatement(
              dice, tables, campaign.shapes(), prepared, dice.percent(campaign.percentOdd()));
      return new Specimen(
          statement.write(), prepared, statement.choosesAmongEquals(), statement.mayRaise());
    }
  }
}
