package io.dpsub.workbench;

import io.dpsub.optimizer.explain.BlockTrees;
import java.util.List;

/** The joins of one block as lines of text, and the conflict rules that bound their order. */
public record DrawnJoins(
    int block, String algorithm, List<String> written, List<String> chosen, List<String> rules) {
  static DrawnJoins of(BlockTrees trees, List<String> chosen) {
    return new DrawnJoins(
        trees.block(), trees.algorithm(), trees.written().lines(), chosen, trees.rules());
  }
}
