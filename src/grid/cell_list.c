#include "lbm3d/grid/cell_list.h"

double cell_list_bytes(const CellList *list)
{
    return (double)list->words * sizeof(MapWord) +
           (double)list->view.list.slots * sizeof(ListedCell);
}

Error *cell_list_upload(CellList *list, const Device *device)
{
    if (list->cells_on_device.data)
        return NULL;
    const FieldView *view = &list->view;
    const size_t slots = (size_t)view->list.slots;
    g_autofree ListedCell *cells = g_new(ListedCell, slots);
#pragma omp parallel for
    for (size_t slot = 0; slot < slots; slot++)
        cells[slot] = NOT_LISTED;
#pragma omp parallel for collapse(2)
    for (int z = 0; z < view->cells[2]; z++)
        for (int y = 0; y < view->cells[1]; y++)
            for (int x = 0; x < view->cells[0]; x++) {
                const uint32_t slot = list_slot(&view->list, view_place(view, (Cell){{x, y, z}}));
                if (slot != SOLID_SLOT)
                    cells[slot] = ((ListedCell)z << LISTED_BITS | y) << LISTED_BITS | x;
            }
    TRY(buffer_upload(device, list->map, (size_t)list->words * sizeof(MapWord),
                      &list->map_on_device));
    return buffer_upload(device, cells, slots * sizeof *cells, &list->cells_on_device);
}

void cell_list_clear(CellList *list)
{
    g_free(list->map);
    buffer_destroy(&list->map_on_device);
    buffer_destroy(&list->cells_on_device);
    *list = (CellList){0};
}
