/* The point of its walls that is nearest to a fluid cell. */
#pragma once

#include "lbm3d/boundary/wall_element.h"
#include "lbm3d/geometry/voxels.h"

/* Finds a cut cell's nearest wall, from the points and the normals at which its links meet walls.
 * A cell whose links meet no wall has an element with no area, and a body of -1. */
WallElement wall_foot(const CutCell *cut, const LinkNormals *normals);

/* Walls whose normals have a smaller scalar product meet in a sharp edge, of over 30 degrees. */
#define SHARP_ALIGNMENT 0.866

/* Moves a wall that slips away from a cell's centre. A layer of cells on the wall itself could not
 * move across it, and would make eddies grow where a stream hits the wall. */
void wall_keep_clear(CutCell *cut, const LinkNormals *normals);

/* Whether a wall lies within 8 degrees of the lattice's densest planes, whose cells then share
 * their distance from it. */
bool wall_follows_lattice(const float normal[3]);
