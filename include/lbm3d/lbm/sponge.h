/* An absorbing layer in front of a face. kernels/lbm/sponge.h gives its equations. */
#pragma once

#include "lbm3d/lbm/options.h"

typedef struct {
    const KernelTable *kernels;
    Field memory;     /* of this rank's part; it has no data if that is empty */
    ptrdiff_t offset; /* of the part in a lattice, in bytes */
    SpongeArgs args;
} Sponge;

/* The layer's cells in the whole domain. There are none if the face has no sponge. */
Box sponge_box(const LatticeOptions *options, int face);

double sponge_bytes(const LatticeOptions *options, int face);

/* It serves every field of the same shape as `lattice`. After a failure it must still be destroyed.
 */
Error *sponge_create(const LatticeOptions *options, int face, const Field *lattice, Sponge *sponge);
void sponge_destroy(Sponge *sponge);

/* Takes the lattice's state as the recent mean. */
void sponge_start(const Sponge *sponge, const Field *lattice, const Quantiser *quantiser);

/* `seed` is the dither's, for the domain's first cell. */
void sponge_apply(const Sponge *sponge, const Field *lattice, const Quantiser *quantiser,
                  uint32_t seed, Stream stream);
