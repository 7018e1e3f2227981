/* Absorbing layers in front of faces. kernels/physics/sponge.h gives their equations. */
#pragma once

#include "lbm3d/lbm/pass.h"

/* Adds a pass for each face that has a sponge, with its running means in the field
 * sponge_<face>. */
extern const PassType SPONGE_PASSES;

/* The cells of a face's sponge in the whole domain; none if the face has no sponge. */
Box sponge_box(const LatticeOptions *options, int face);
