/* Whole cells between the device and the host, for checkpoints. */
#pragma once

#include "lbm3d/lbm/fluid.h"

/* `field` is the lattice's `now`, or a named field. The host's array is dense, in the
 * field's unpacked precision, and along the user's axes: the moments or populations in `now` are
 * turned too. The box holds at most FLUID_CHUNK_CELLS of the field's cells. */
Error *transfer_to_host(Lattice *lattice, const Field *field, const Box *box, void *values);
Error *transfer_from_host(Lattice *lattice, const Field *field, const Box *box, const void *values);

/* The numbers that such an array has for each cell. */
int transfer_components(const Lattice *lattice, const Field *field);

/* Turns `count` cells of one scheme into the other's, in dense arrays on the host. */
void transfer_convert(Precision precision, int count, Scheme scheme, const void *cells,
                      void *converted);
