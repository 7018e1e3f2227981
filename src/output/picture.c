#include "picture.h"

#include "lbm3d/base/vector.h"
#include "lbm3d/io/heatmap.h"
#include "lbm3d/output/output_files.h"

enum { LARGEST_PICTURE = 2048 };

typedef struct {
    Box plane;
    int across, up; /* the picture's axes */
    Precision precision;
    Heatmap map;
} Slice;

static bool cuts_body(const Plan *plan, int axis, int layer)
{
    const Body *body = plan->solids.scene.bodies;
    const double place = domain_centre(&plan->domain, axis, layer);
    return plan->solids.scene.count == 0 || (body->min[axis] <= place && place <= body->max[axis]);
}

/* Half-way across the shortest side, or else across the next, if only that shows the first body. If
 * neither does, through the body's middle. */
static Box choose_plane(const Plan *plan, int *normal)
{
    const Domain *domain = &plan->domain;
    const int *cells = domain->cells;
    int shortest = 2;
    for (int axis = 1; axis >= 0; axis--)
        if (cells[axis] < cells[shortest])
            shortest = axis;
    const int upper = shortest == 2 ? 1 : 2, lower = shortest == 0 ? 1 : 0;
    const int next = cells[lower] < cells[upper] ? lower : upper;
    const bool turn = !cuts_body(plan, shortest, cells[shortest] / 2) && cells[shortest] > 1 &&
                      cuts_body(plan, next, cells[next] / 2);
    *normal = turn ? next : shortest;

    Box plane = box_whole(cells);
    plane.first[*normal] = cells[*normal] / 2;
    plane.cells[*normal] = 1;
    if (!cuts_body(plan, *normal, plane.first[*normal])) {
        const Body *body = plan->solids.scene.bodies;
        const double middle =
            ((body->min[*normal] + body->max[*normal]) / 2 - domain->origin[*normal]) /
            domain->spacing;
        plane.first[*normal] = (int)CLAMP(middle, 0, cells[*normal] - 1);
    }
    return plane;
}

static Slice choose_slice(const Plan *plan)
{
    int normal = 0;
    const Box plane = choose_plane(plan, &normal);
    Slice slice = {.plane = box_thin_out(&plane, LARGEST_PICTURE),
                   .across = normal == 0 ? 1 : 0,
                   .up = normal == 2 ? 1 : 2,
                   .precision = plan->lattice.precision};
    slice.map.width = slice.plane.cells[slice.across];
    slice.map.height = slice.plane.cells[slice.up];
    return slice;
}

static double *pixel_at(Slice *slice, const Box *chunk, int cell_index)
{
    const int stride = slice->plane.stride[0];
    int cell[3];
    box_cell(chunk, cell_index, cell);
    return &slice->map
                .values[cell[slice->up] / stride * slice->map.width + cell[slice->across] / stride];
}

static Error *take_speeds(void *context, const Box *chunk, const void *velocity)
{
    Slice *slice = context;
    for (int cell_index = 0; cell_index < (int)box_volume(chunk); cell_index++) {
        double u[3];
        for (int axis = 0; axis < 3; axis++)
            u[axis] = precision_read(slice->precision, velocity, 3 * cell_index + axis);
        *pixel_at(slice, chunk, cell_index) = vector_length(u);
    }
    return NULL;
}

static Error *take_solids(void *context, const Box *chunk, const void *solid)
{
    for (int cell_index = 0; cell_index < (int)box_volume(chunk); cell_index++)
        if (((const uint8_t *)solid)[cell_index])
            *pixel_at(context, chunk, cell_index) = INFINITY;
    return NULL;
}

static Error *write_file(const char *path, Manifest *manifest, const Heatmap *map)
{
    TRY(heatmap_write_partial(path, map));
    return manifest_publish(manifest, path, RECORD_UNTRACKED);
}

Error *picture_write(const char *folder, Manifest *manifest, Simulation *simulation)
{
    const World *world = plan_world(simulation->plan);
    Slice slice = choose_slice(simulation->plan);
    const int count = slice.map.width * slice.map.height;
    g_autofree double *speeds = g_new0(double, count);
    slice.map.values = speeds;
    TRY(world_agree(
        world, quantity_visit(simulation, QUANTITY_VELOCITY, &slice.plane, take_speeds, &slice)));
    TRY(world_agree(world,
                    quantity_visit(simulation, QUANTITY_SOLID, &slice.plane, take_solids, &slice)));
    world_max(world, speeds, count);

    g_autofree char *path = output_path(folder, FILE_PICTURE, simulation->step);
    return world_agree(world, world_is_root(world) ? write_file(path, manifest, &slice.map) : NULL);
}
