#include "picture.h"
#include "listing.h"

#include "lbm3d/base/vector.h"
#include "lbm3d/io/heatmap.h"

enum { LARGEST_PICTURE = 2048 };

typedef struct {
    Box plane;
    int across, up; /* the picture's axes */
    Precision precision;
    Heatmap map;
} Slice;

static Slice choose_slice(const FlowPlan *plan)
{
    const int *cells = plan->domain.cells;
    int normal = 2;
    for (int axis = 1; axis >= 0; axis--)
        if (cells[axis] < cells[normal])
            normal = axis;
    Box plane = box_whole(cells);
    plane.first[normal] = cells[normal] / 2;
    plane.cells[normal] = 1;
    Slice slice = {.plane = box_thin_out(&plane, LARGEST_PICTURE),
                   .across = normal == 0 ? 1 : 0,
                   .up = normal == 2 ? 1 : 2,
                   .precision = plan->lattice.precision};
    slice.map.width = slice.plane.cells[slice.across];
    slice.map.height = slice.plane.cells[slice.up];
    return slice;
}

static Error *take_speeds(void *context, const Box *chunk, const Samples *samples)
{
    Slice *slice = context;
    const int stride = slice->plane.stride[0], count = (int)box_volume(chunk);
    for (int rank = 0; rank < count; rank++) {
        int cell[3];
        double u[3];
        box_cell(chunk, rank, cell);
        for (int axis = 0; axis < 3; axis++)
            u[axis] = slice->precision == PRECISION_FP64
                          ? ((double *)samples->velocity)[3 * rank + axis]
                          : ((float *)samples->velocity)[3 * rank + axis];
        slice->map
            .values[cell[slice->up] / stride * slice->map.width + cell[slice->across] / stride] =
            vector_length(u);
    }
    return NULL;
}

Error *picture_write(const char *folder, Flow *flow)
{
    const World *world = flow_plan_world(flow->plan);
    Slice slice = choose_slice(flow->plan);
    const int count = slice.map.width * slice.map.height;
    g_autofree double *speeds = g_new0(double, count);
    slice.map.values = speeds;
    TRY(world_agree(world, flow_visit(flow, &slice.plane, take_speeds, &slice)));
    world_max(world, speeds, count);

    g_autofree char *path = listing_path(folder, FILE_PICTURE, flow->step);
    return world_agree(world, world_is_root(world) ? heatmap_write(path, &slice.map) : NULL);
}
