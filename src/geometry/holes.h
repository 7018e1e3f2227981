/* The holes that are left in a mesh once its seams are closed. */
#pragma once

#include "seams.h"

/* Closes each open part that has an inside with caps or a skirt, and makes sheets of the other
 * parts. Sorts `open`, an array of OpenEdge. Lists the capped holes, in cells, in `flaws->holes`,
 * which the caller frees. */
void holes_close(Mesh *mesh, GArray *open, const Surroundings *around, MeshFlaws *flaws);
