/* The density, the velocity and the scalars in a list of cells anywhere in the domain. */
#pragma once

#include "lbm3d/lbm/lattice.h"

#include "kernels/transport/arguments.h"

typedef struct {
    GatherScatter plan;
    Buffer gathered; /* zeros for the cells of other ranks */
} FieldSampler;

typedef struct {
    const Lattice *lattice;
    FieldSampler states, scalars;
    int count;
} CellSampler;

/* A cell's stored scalars. Those that it lacks are NaN. */
typedef struct {
    double of[MAX_SCALARS];
} CellScalars;

/* The bytes of device memory that a sampler keeps for each cell. */
double cell_sampler_device_bytes(const LatticeOptions *options, int scalars);

/* The bytes of host memory for each cell that cell_sampler_read needs while it runs. */
double cell_sampler_host_bytes(const LatticeOptions *options, int scalars);

/* Plans the sampling of `cells`, an array of at least one Cell of the whole domain, which stays the
 * caller's. Free the sampler with cell_sampler_destroy, even after a failure. */
Error *cell_sampler_create(const Lattice *lattice, const GArray *cells, CellSampler *sampler);

/* Frees a sampler's device memory. */
void cell_sampler_destroy(CellSampler *sampler);

/* Collective. Gives every rank the density excess and velocity of every listed cell, in lattice
 * units. A solid cell has NaN for its density. `scalars` gets the cells' too, if the lattice has
 * any. */
Error *cell_sampler_read(CellSampler *sampler, FluidCell *values, CellScalars *scalars);
