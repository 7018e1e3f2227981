#include "lbm3d/lbm/options.h"
#include "lbm3d/grid/orientation.h"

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

FieldShape lattice_box_shape(const LatticeOptions *options, const Box *box, int components,
                             Precision precision)
{
    const Orientation orientation = options->layout.orientation;
    FieldShape shape = {
        .wraps = {true, true, true}, .components = components, .precision = precision};
    for (int axis = 0; axis < 3; axis++) {
        shape.cells[orientation.storage_axis[axis]] = box->cells[axis];
        shape.first[orientation.storage_axis[axis]] = box->first[axis];
    }
    return shape;
}
