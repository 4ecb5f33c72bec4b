package io.dpsub.workbench;

/** Hears how far some work has got. */
public interface ProgressListener {
  void step();

  void stepTo(long done);

  void working(String item);
}
