/* The holes that are left in a mesh once its seams are closed. */
#pragma once

#include "seams.h"

/* Closes the parts that have an inside, and makes sheets of the others. Sorts the OpenEdges, and
 * records each hole that it closes, in cells. */
void holes_close(Mesh *mesh, GArray *open, const Surroundings *around, MeshFlaws *flaws);
