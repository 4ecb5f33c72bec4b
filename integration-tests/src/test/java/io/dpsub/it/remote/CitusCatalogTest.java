package io.dpsub.it.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.dpsub.plan.cost.StepTimes;
import io.dpsub.plan.planner.JoinPlanner;
import io.dpsub.plan.planner.PlanInputs;
import io.dpsub.stats.Sharding;
import io.dpsub.stats.Table;
import io.dpsub.stats.UniqueKey;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What a role without privileges learns of distributed tables, and what the search makes of it. */
final class CitusCatalogTest extends WithCitus {
  @Test
  void sizesAndStatisticsAreThoseOfTheShards() throws Exception {
    owner.execute(
        """
        CREATE TABLE "visit's %" (shop int, day int, kind text) PARTITION BY RANGE (day);
        CREATE TABLE early PARTITION OF "visit's %" FOR VALUES FROM (0) TO (50);
        CREATE TABLE late PARTITION OF "visit's %" DEFAULT;
        INSERT INTO "visit's %" VALUES (0, 0, 'left over');
        SELECT create_distributed_table('"visit''s %"', 'shop');
        INSERT INTO "visit's %" SELECT i % 1000, i % 97, 'k' || i % 7 FROM generate_series(1, 9999) i""");
    assertThat(table("\"visit's %\"").analyzed()).isFalse();

    owner.execute("ANALYZE \"visit's %\"");
    Table visits = table("\"visit's %\"");
    assertThat(visits.rows()).isEqualTo(10_000);
    assertThat(visits.distributionColumn()).isEqualTo("shop");
    assertThat(visits.column("kind").statistics().commonValues()).contains("k0", "k6");

    Table fans = table("fan");
    assertThat(fans.rows()).isEqualTo(8000);
    assertThat(fans.column("team").statistics().distinct()).isEqualTo(16);
    assertThat(fans.column("age").statistics().distinct()).isBetween(45.0, 90.0);
    assertThat(fans.column("id").statistics().histogram()).isNotEmpty();
    assertThat(fans.sharding())
        .isEqualTo(new Sharding("team", table("team").sharding().colocation(), 4, false));
  }

  @Test
  void aReferenceTableCountsOnce() throws Exception {
    Table leagues = table("league");
    assertThat(leagues.rows()).isEqualTo(4);
    assertThat(leagues.sharding()).isNotNull();
    assertThat(leagues.distributionColumn()).isNull();
  }

  @Test
  void aKeyCountsOnlyIfItHoldsAcrossShards() throws Exception {
    owner.execute(
        """
        CREATE TABLE seat (team int NOT NULL, code int NOT NULL, UNIQUE (team, code));
        SELECT create_distributed_table('seat', 'team');
        SET citus.allow_unsafe_constraints = on;
        ALTER TABLE seat ADD CONSTRAINT in_one_shard UNIQUE (code)""");
    assertThat(table("seat").keys())
        .extracting(UniqueKey::columns)
        .containsExactly(List.of("team", "code"));
  }

  @Test
  void rowsThatMoveAreChargedFor() throws Exception {
    String fans = "SELECT f.age FROM fan f %s JOIN team t ON t.id = f.team";
    owner.execute(
        """
        CREATE TABLE elsewhere AS TABLE team; CREATE TABLE everywhere AS TABLE team;
        SELECT create_distributed_table('elsewhere', 'id', colocate_with => 'none'),
          create_reference_table('everywhere')""");
    owner.execute("ANALYZE elsewhere, everywhere");
    for (String join : List.of(fans.formatted(""), fans.formatted("LEFT"))) {
      double moved = 8000 * StepTimes.NETWORK_ROW;
      assertThat(cost(join.replace("team t", "elsewhere t")) - cost(join))
          .isCloseTo(moved, withinPercentage(20));
      assertThat(cost(join.replace("team t", "everywhere t"))).isLessThan(moved / 2);
    }
    assertThat(cost("SELECT id, count(*) FROM fan GROUP BY id"))
        .isGreaterThan(2 * cost("SELECT id, count(*) FROM fan GROUP BY id, team"));
  }

  private double cost(String sql) throws IOException {
    return new JoinPlanner(read(sql).blocks(), PlanInputs.DEFAULT).best().cost();
  }

  private Table table(String name) throws IOException {
    return read("SELECT * FROM " + name).tables().iterator().next();
  }
}
