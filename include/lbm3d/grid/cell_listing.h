/* Finding the cells of a CellList. */
#pragma once

#include "lbm3d/grid/cell_list.h"

/* Collective. Lists the cells of a layout that has no list, on the host. `solid` is a dense array
 * of the patch along the user's axes, which is zero for fluid; or NULL if all is fluid. Refuses
 * more cells than a list can count. Clear the list even after a failure. */
Error *cell_list_create(const Layout *layout, const uint16_t *solid, CellList *list);

/* The bytes that the map of a list of a layout's patch takes. */
double cell_list_map_bytes(const Layout *layout);
