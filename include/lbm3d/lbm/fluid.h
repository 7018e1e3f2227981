/* The density and velocity that a lattice holds. */
#pragma once

#include "lbm3d/lbm/lattice.h"

/* The most cells that one call moves. They must be this rank's own. */
enum { FLUID_CHUNK_CELLS = 1 << 18 };

/* Puts the cells at equilibrium. */
Error *fluid_set(Lattice *lattice, const Box *box, const FluidCell *values);

/* Once every cell is set or loaded: makes the bodies' cells solid, and starts the sponges. */
Error *fluid_finish_start(Lattice *lattice);

/* They take the present state as the one to keep. */
void fluid_start_sponges(const Lattice *lattice);

/* MEAN_COMPONENTS doubles for each of this rank's cells. */
typedef struct {
    Field field;
    int64_t samples;
} Means;

void fluid_average(const Lattice *lattice, Means *means);

typedef struct {
    Quantity quantity;
    const SampleScale *scale;
    const Means *means;
} SampleRequest;

static inline size_t quantity_bytes(Quantity quantity, Precision precision)
{
    return quantity == QUANTITY_SOLID
               ? 1
               : (size_t)quantity_components(quantity) * precision_bytes(precision);
}

/* Fills a dense host array. A derivative needs lattice_fill_ghosts first. */
Error *fluid_sample(Lattice *lattice, const Box *box, const SampleRequest *request, void *values);

/* Collective. The sums and maxima TOTAL_* over all the fluid. */
Error *fluid_totals(Lattice *lattice, Tally *totals);

/* Collective. The sums CHANGE_* since the velocity in `remembered`, which becomes the present one.
 */
Error *fluid_change(Lattice *lattice, Field *remembered, Tally *change);
