#include "lbm3d/setup/solids_build.h"
#include "connectivity.h"

#include "lbm3d/base/hash.h"
#include "lbm3d/geometry/scene_load.h"

#include <math.h>

/* The checksum rounds each wall's position to one of this many steps along its link, since another
 * machine may round the last bits differently. */
enum { FRACTION_STEPS = 1021 };

Error *solids_load(const GeometryOptions *options, const Domain *domain, const SceneSite *site,
                   const Layout *layout, Solids *solids)
{
    *solids = (Solids){.fluid_cells = box_volume(&layout->whole),
                       .solid_cells = g_new0(double, options->count),
                       .wall_cells = g_new0(double, options->count),
                       .filled_links = g_new0(double, options->count),
                       .filled_sheet_links = g_new0(double, options->count)};
    return world_agree(layout->world, scene_load_at(options, domain, layout->options.periodic, site,
                                                    &solids->scene));
}

static void count_solid_cells(Solids *solids, const Box *whole)
{
    const Box *own = &solids->voxels.box;
    const int width = own->cells[0], bodies = solids->scene.count;
    double *counts = solids->solid_cells;
    uint64_t checksum = 0;
#pragma omp parallel for reduction(+ : checksum, counts[:bodies])
    for (int64_t row = 0; row < (int64_t)own->cells[1] * own->cells[2]; row++) {
        int first[3];
        box_cell(own, row * width, first);
        const uint64_t place = (uint64_t)box_index(whole, first);
        const uint16_t *body = solids->voxels.body + row * width;
        for (int x = 0; x < width; x++)
            if (body[x]) {
                counts[body[x] - 1]++;
                checksum += hash_pair(place + (uint64_t)x, body[x]);
            }
    }
    solids->checksum += checksum;
}

/* A flat wall of any slope cuts links whose weights add up to about 1/6 for each unit of its area.
 */
static void count_wall_cells(Solids *solids, const Box *whole)
{
    for (unsigned i = 0; i < solids->voxels.cuts->len; i++) {
        const CutCell *cell = &g_array_index(solids->voxels.cuts, CutCell, i);
        uint64_t hash = (uint64_t)box_index(whole, cell->cell);
        for (int link = 0; link < LINKS; link++) {
            const int body = cell->body[link];
            hash = hash_pair(hash, body ? (uint64_t)(body * FRACTION_STEPS +
                                                     lroundf(cell->fraction[link] * FRACTION_STEPS))
                                        : 0);
            solids->wetted_area += body ? round(36 * link_weight(link)) : 0; /* sums exactly */
            int earliest = 0;
            while (cell->body[earliest] != body)
                earliest++;
            if (body && earliest == link)
                solids->wall_cells[body - 1]++;
        }
        solids->checksum += hash;
    }
}

/* Whether an earlier body may hide body `index` wholly. A hidden body has no cells, but it is not
 * misplaced. */
static bool is_overlapped(const Scene *scene, int index)
{
    const Body *body = &scene->bodies[index];
    for (const Body *other = scene->bodies; other < body; other++) {
        bool overlaps = true;
        for (int axis = 0; axis < 3; axis++) {
            /* The solid of a height map reaches beyond the bounds of its surface. */
            const bool downwards = axis == 2 && other->flaws.height_maps > other->flaws.ceilings;
            const bool upwards = axis == 2 && other->flaws.ceilings > 0;
            overlaps &= (downwards || other->min[axis] <= body->max[axis]) &&
                        (upwards || body->min[axis] <= other->max[axis]);
        }
        if (overlaps || other->options->invert)
            return true;
    }
    return false;
}

static Error *refuse_body(const Scene *scene, const World *world, int index, bool absent)
{
    if (!scene->bodies[index].image)
        return scene_misfit(scene, index, absent ? "touches no cell" : "leaves no fluid");
    return world_agree(
        world, world_is_root(world) ? scene_refuse_uniform_image(scene, index, absent) : NULL);
}

static Error *check_presence(Solids *solids, const World *world)
{
    int largest = 0;
    for (int i = 0; i < solids->scene.count; i++) {
        solids->fluid_cells -= solids->solid_cells[i];
        largest = solids->solid_cells[i] > solids->solid_cells[largest] ? i : largest;
    }
    if (solids->fluid_cells == 0)
        return refuse_body(&solids->scene, world, largest, false);
    for (int i = 0; i < solids->scene.count; i++)
        if (solids->solid_cells[i] + solids->wall_cells[i] + solids->filled_links[i] == 0 &&
            !is_overlapped(&solids->scene, i))
            return refuse_body(&solids->scene, world, i, true);
    return NULL;
}

Error *solids_voxelise(Solids *solids, const DomainOptions *domain, const Layout *layout)
{
    const World *world = layout->world;
    if (solids->scene.count == 0)
        return NULL;
    TRY(scene_check_segmented(&solids->scene, layout));
    if (domain->has_fluid_at)
        scene_orient_height_maps(&solids->scene, domain->fluid_at);
    TRY(world_agree(world, voxels_build(&solids->scene, &layout->patch, &solids->voxels)));
    TRY(connectivity_resolve(solids, domain, layout));
    count_solid_cells(solids, &layout->whole);
    count_wall_cells(solids, &layout->whole);
    world_sum(world, solids->solid_cells, solids->scene.count);
    world_sum(world, solids->wall_cells, solids->scene.count);
    world_sum(world, &solids->wetted_area, 1);
    world_sum_code(world, &solids->checksum);
    solids->wetted_area /= 6;
    return check_presence(solids, world);
}
