/* The density and velocity in a list of cells anywhere in the domain. */
#pragma once

#include "lbm3d/lbm/lattice.h"

typedef struct {
    const Lattice *lattice;
    GatherScatter plan;
    Buffer gathered; /* zeros for the cells of other ranks */
    int count;
} CellSampler;

/* For each cell: the device memory that a picker keeps, and the host's that a call needs meanwhile.
 */
double cell_sampler_device_bytes(const LatticeOptions *options);
double cell_sampler_host_bytes(const LatticeOptions *options);

/* `cells` holds at least one Cell. After a failure it must still be destroyed. */
Error *cell_sampler_create(const Lattice *lattice, const GArray *cells, CellSampler *sampler);
void cell_sampler_destroy(CellSampler *sampler);

/* Collective. Every rank gets every cell. A solid one has NaN for its density. */
Error *cell_sampler_read(CellSampler *sampler, FluidCell *values);
