#include "halo_regions.h"

Box halo_region(const int cells[3], Cell direction, int depth)
{
    Box box = box_whole(cells);
    for (int axis = 0; axis < 3; axis++)
        if (direction.at[axis]) {
            box.first[axis] = direction.at[axis] < 0 ? -depth : cells[axis] - 1 + depth;
            box.cells[axis] = 1;
        }
    return box;
}

void halo_region_list(const FieldView *view, const Box *box, int rank, GArray *items)
{
    for (int64_t i = 0; rank >= 0 && i < (int64_t)box_volume(box); i++) {
        Cell cell;
        box_cell(box, i, cell.at);
        const RemoteItem item = {rank, view_offset(view, cell)};
        g_array_append_vals(items, &item, view_stores(view, cell));
    }
}
