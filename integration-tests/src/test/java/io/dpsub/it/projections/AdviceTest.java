package io.dpsub.it.projections;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.dpsub.it.cli.Invocation;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AdviceTest extends WithSales {
  @Test
  void oneProjectionServesTwoStatementsAndNoneIsLarge(@TempDir Path folder) throws Exception {
    run(
        "CREATE TABLE sale "
            + Sales.COLUMNS
            + "; INSERT INTO sale "
            + Sales.rows(1, 8000)
            + "; ANALYZE sale");
    // Work for each row, which only fewer rows can save.
    String slow = " FROM sale WHERE md5(repeat(coalesce(kind, 'c'), 1000)) > ''";
    Path queries =
        Files.writeString(
            folder.resolve("queries.sql"),
            "SELECT shop, sum(qty * price)"
                + slow
                + " GROUP BY shop; SELECT avg(qty)"
                + slow
                + "; SELECT count(DISTINCT id)"
                + slow
                + ";");

    Invocation advised =
        Invocation.on(
            owner.url(),
            owner.stateDir(),
            "advise",
            "--json",
            "--max-indexes",
            "0",
            queries.toString());

    List<JsonObject> proposed =
        JsonParser.parseString(advised.out())
            .getAsJsonObject()
            .getAsJsonArray("advice")
            .asList()
            .stream()
            .map(JsonElement::getAsJsonObject)
            .filter(each -> each.get("kind").getAsString().equals("projection"))
            .toList();
    assertThat(proposed).as(advised.out()).hasSize(1);
    assertThat(proposed.get(0).getAsJsonArray("statements")).hasSize(2);
    assertThat(proposed.get(0).get("title").getAsString()).endsWith("GROUP BY kind, shop");
    assertThat(value("SELECT to_regnamespace('dpsub') IS NULL")).isEqualTo("t");

    for (String piece :
        proposed.get(0).get("sql").getAsString().split("(?=CALL dpsub.maintain\\(')")) {
      run(piece);
    }
    assertThat(Sales.command(owner, "list").out()).contains("fresh");
  }
}
