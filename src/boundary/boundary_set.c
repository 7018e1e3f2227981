#include "lbm3d/boundary/boundary_set.h"

static void queue(void *self, const StepContext *context, Stream stream)
{
    BoundarySet *set = self;
    set->step_index = context->index;
    BoundaryArgs args = boundary_args(set->boundary);
    args.step = context->args;
    args.face = set->face;
    args.listed_cells = set->list.data;
    args.listed_count = set->count;
    for (int axis = 0; axis < 3; axis++)
        args.step.part.begin[axis] = set->first[axis];
    set->rule->queue(set, &args, stream);
}

static void destroy(void *self)
{
    buffer_destroy(&((BoundarySet *)self)->list);
    g_free(self);
}

BoundarySet *boundary_add_set(Boundary *boundary, const BoundaryRule *rule)
{
    BoundarySet *set = g_new(BoundarySet, 1);
    *set = (BoundarySet){.rule = rule, .boundary = boundary};
    lattice_add_pass(boundary->lattice, &(Pass){rule->phase, set, queue, .destroy = destroy});
    return set;
}

void boundary_add_face_set(Boundary *boundary, const BoundaryRule *rule, int face, CellRange cells)
{
    BoundarySet *set = boundary_add_set(boundary, rule);
    set->face = face;
    for (int axis = 0; axis < 3; axis++) {
        set->first[axis] = cells.begin[axis];
        set->cells[axis] = cells.end[axis] - cells.begin[axis];
    }
}

Error *boundary_add_list_set(Boundary *boundary, const BoundaryRule *rule, const int *wall_cells,
                             int count)
{
    if (count == 0)
        return NULL;
    BoundarySet *set = boundary_add_set(boundary, rule);
    set->count = count;
    for (int axis = 0; axis < 3; axis++)
        set->cells[axis] = LIST_CELLS(count)[axis];
    return buffer_upload(boundary->lattice->options.device, wall_cells,
                         (size_t)count * sizeof *wall_cells, &set->list);
}

void boundary_add_stencil_set(Boundary *boundary, const BoundaryRule *rule)
{
    BoundarySet *set = boundary_add_set(boundary, rule);
    for (int axis = 0; axis < 3; axis++)
        set->cells[axis] = LIST_CELLS(boundary->stencils.on_device.count)[axis];
}
