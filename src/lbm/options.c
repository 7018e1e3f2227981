#include "lbm3d/lbm/options.h"

Box lattice_face_box(const Layout *layout, int face)
{
    Box box = box_face(&layout->patch, face, 1);
    for (int axis = 0; axis < 3; axis++)
        if (axis != face / 2) {
            box.first[axis] -= 1;
            box.cells[axis] += 2;
        }
    return box;
}
