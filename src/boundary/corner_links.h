/* Diagonal links between two fluid cells that only clip a corner of a body. With slip, such a link
 * turns the stream as a body a cell wider would, so the drag would follow the corner's place within
 * its cell. */
#pragma once

#include "lbm3d/lbm/lattice.h"

/* Collective. Removes those links from a boundary's `cuts`, at both ends, where walls slip. */
void corner_links_open(const Lattice *lattice, GArray *cuts);
