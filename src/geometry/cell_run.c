#include "lbm3d/geometry/cell_run.h"

int cell_run_on_face(const CellRun *run, const Box *whole, int face)
{
    int first[3];
    box_cell(whole, run->start, first);
    const int axis = face / 2, last = first[axis] + (axis == 0 ? run->cells - 1 : 0);
    const bool touches = face % 2 ? last == whole->cells[axis] - 1 : first[axis] == 0;
    return !touches ? 0 : axis == 0 ? 1 : run->cells;
}
