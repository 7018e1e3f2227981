/* Whole cells between the device and the host, for checkpoints. */
#pragma once

#include "lbm3d/lbm/fluid.h"

/* Copies a box of `field`, the lattice's `now` or a named field, to the host. `values` is dense, in
 * the field's unpacked precision, and along the user's axes, as are the moments or populations of
 * `now`. The box holds at most FLUID_CHUNK_CELLS of this rank's cells. */
Error *transfer_to_host(Lattice *lattice, const Field *field, const Box *box, void *values);

/* Copies a box of at most FLUID_CHUNK_CELLS from the host into `field`. `values` has the form that
 * transfer_to_host gives. */
Error *transfer_from_host(Lattice *lattice, const Field *field, const Box *box, const void *values);

/* How many numbers the host's array of `field` has for each cell. */
int transfer_components(const Lattice *lattice, const Field *field);

/* Converts `count` cells of `scheme` to the other scheme, between dense arrays on the host. */
void transfer_convert(Precision precision, int count, Scheme scheme, const void *cells,
                      void *converted);
