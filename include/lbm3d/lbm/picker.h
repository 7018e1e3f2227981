/* The density and velocity in a list of cells anywhere in the domain. */
#pragma once

#include "lbm3d/lbm/lattice.h"

typedef struct {
    const Lattice *lattice;
    GatherScatter plan;
    Buffer picked; /* zeros for the cells of other ranks */
    int count;
} Picker;

/* For each cell: the device memory that a picker keeps, and the host's that a call needs meanwhile.
 */
double picker_device_bytes(const LatticeOptions *options);
double picker_host_bytes(const LatticeOptions *options);

/* `cells` holds at least one Cell. After a failure it must still be destroyed. */
Error *picker_create(const Lattice *lattice, const GArray *cells, Picker *picker);
void picker_destroy(Picker *picker);

/* Collective. Every rank gets every cell. A solid one has NaN for its density. */
Error *picker_read(Picker *picker, FluidCell *values);
