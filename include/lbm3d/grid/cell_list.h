/* The cells that a rank stores in sparse storage: its fluid cells, those of other ranks in its
 * halo, and the ghost cells behind either at the box's faces. All its sparse fields share one list;
 * see kernels/primitives/list_view.h. */
#pragma once

#include "lbm3d/grid/layout.h"

struct CellList {
    FieldView view; /* along the storage axes, with the host's map and without data */
    int64_t words;  /* of the map */
    double fluid_cells, halo_cells;
    MapWord *map;
    Buffer map_on_device, cells_on_device; /* empty until cell_list_upload */
};

/* The bytes of device memory that cell_list_upload takes. */
double cell_list_bytes(const CellList *list);

/* Copies a list to the device, unless it is there. */
Error *cell_list_upload(CellList *list, const Device *device);

/* Frees a list's memory. A zeroed list is allowed. */
void cell_list_clear(CellList *list);
