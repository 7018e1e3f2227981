/* The wall model, on every cell beside a body or a wall; see kernels/boundary/wall_model.h. */
#include "lbm3d/boundary/boundary_set.h"

/* A rank without walls may still hold cells that another samples. */
static Error *find_sets(const BoundaryRule *rule, Boundary *boundary)
{
    if (boundary->lattice->stored_physics.wall_model)
        boundary_add_set(boundary, rule);
    return NULL;
}

static void queue_fetch(const BoundarySet *set, G_GNUC_UNUSED BoundaryArgs *args, Stream stream)
{
    remote_cells_fetch(&set->boundary->stencils.remote, stream);
}

static void queue_stencils(const BoundarySet *set, BoundaryArgs args, ItemRange range,
                           Stream stream)
{
    if (range.count == 0)
        return;
    args.stencils.all += range.first;
    args.stencils.count = range.count;
    if (args.stencils.flux_areas)
        args.stencils.flux_areas += range.first;
    boundary_set_kernels(set)->model_walls(LIST_CELLS(range.count), &args, stream);
}

static void queue_model(const BoundarySet *set, BoundaryArgs *args, Stream stream)
{
    const StencilSet *stencils = &set->boundary->stencils;
    ItemRange bodies = plane_index_find(&stencils->body_planes, &args->step.part),
              faces = plane_index_find(&stencils->face_planes, &args->step.part);
    if (bodies.first + bodies.count == faces.first) { /* one launch serves both */
        bodies.count += faces.count;
        faces.count = 0;
    }
    queue_stencils(set, *args, bodies, stream);
    queue_stencils(set, *args, faces, stream);
    const ItemRange mixing = plane_index_find(&stencils->mixing_planes, &args->step.part);
    if (mixing.count == 0)
        return;
    args->stencils.mixing += mixing.first;
    args->stencils.mixing_count = mixing.count;
    boundary_set_kernels(set)->mix(LIST_CELLS(mixing.count), args, stream);
}

const BoundaryRule WALL_SAMPLE_RULE = {PHASE_GHOSTS, find_sets, queue_fetch};
const BoundaryRule WALL_MODEL_RULE = {PHASE_BOUNDARY, find_sets, queue_model};
