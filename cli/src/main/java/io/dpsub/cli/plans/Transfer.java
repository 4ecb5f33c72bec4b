package io.dpsub.cli.plans;

import io.dpsub.cli.console.Messages;
import io.dpsub.cli.console.Output;
import io.dpsub.cli.console.TextTable;
import io.dpsub.workbench.InputRefused;
import io.dpsub.workbench.plans.StoredPlans;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@code plans export} and {@code plans import}. The file {@code -} is the standard stream. */
record Transfer(StoredPlans plans, Output output) {
  /** A full store, with the indentation that an export adds. */
  private static final int LARGEST_MB = 64;

  void export(@Nullable String file) throws IOException {
    plans
        .store()
        .damage("")
        .forEach(what -> output.note("Leaving out " + TextTable.printable(what)));
    StoredPlans.Export export = plans.export();
    if (file == null || file.equals("-")) {
      output.out().print(export.text());
      return;
    }
    Files.writeString(Path.of(file), export.text());
    if (output.json()) {
      output.printJson(Map.of("exported", export.statements()));
    } else {
      output
          .out()
          .printf(
              "Exported %s from %s to %s%n",
              count(export.statements()), plans.store().place(), file);
    }
  }

  void importFrom(@Nullable String file) throws IOException {
    if (file == null) {
      throw new InputRefused("name the file that export wrote, or - for standard input");
    }
    int imported;
    try {
      imported = plans.merge(read(file));
    } catch (IllegalArgumentException e) {
      throw refusal(file, Messages.of(e));
    }
    if (output.json()) {
      output.printJson(Map.of("imported", imported));
    } else {
      output.out().printf("Imported %s into %s%n", count(imported), plans.store().place());
    }
  }

  private static String read(String file) {
    String problem;
    try (InputStream in = file.equals("-") ? System.in : Files.newInputStream(Path.of(file))) {
      ByteBuffer bytes = ByteBuffer.wrap(in.readNBytes(LARGEST_MB << 20));
      if (in.read() < 0) {
        return StandardCharsets.UTF_8.newDecoder().decode(bytes).toString();
      }
      problem = "it is larger than " + LARGEST_MB + " MB";
    } catch (CharacterCodingException e) {
      problem = "it is not UTF-8; save it as that, or give export the file's name";
    } catch (IOException e) {
      problem = Messages.of(e).replace(file + ": ", "");
    }
    throw refusal(file, problem);
  }

  private static InputRefused refusal(String file, String problem) {
    return new InputRefused("cannot import " + file + ": " + problem);
  }

  private static String count(int statements) {
    return statements + (statements == 1 ? " statement" : " statements");
  }
}
