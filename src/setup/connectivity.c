#include "connectivity.h"

#include "lbm3d/geometry/regions.h"

#include <math.h>

static Error *keep_at_point(const Solids *solids, const Regions *regions, const double point[3],
                            const Layout *layout, bool *filled)
{
    const Domain *domain = &solids->scene.domain;
    int cell[3];
    for (int axis = 0; axis < 3; axis++) {
        const double at = floor((point[axis] - domain->origin[axis]) / domain->spacing);
        cell[axis] = (int)CLAMP(at, 0, domain->cells[axis] - 1);
    }
    const int kept = regions_at(regions, layout, cell);
    for (int i = 0; i < regions->count; i++)
        filled[i] = i != kept;
    if (kept >= 0)
        return NULL;
    double body =
        box_holds(&layout->patch, cell) ? solids->voxels.body[box_index(&layout->patch, cell)] : 0;
    world_max(layout->world, &body, 1);
    return error_in_setting("domain.fluid_at",
                            "lies in a solid cell of \"%s\"; move it into the fluid, or invert the "
                            "body if the fluid is on that side",
                            solids->scene.bodies[(int)body - 1].options->name);
}

/* A pocket is what a building without a floor encloses with the ground. It leads nowhere that the
 * main region does not, and neither crosses the box nor cuts off one of its corners. */
static bool is_pocket(const Region *region, const Region *largest, const int cells[3])
{
    bool clear_of_an_axis = false;
    for (int axis = 0; axis < 3; axis++) {
        const unsigned touched = region->faces >> 2 * axis & 3;
        if (cells[axis] > 1 && touched == 3)
            return false;
        clear_of_an_axis |= touched == 0;
    }
    return clear_of_an_axis && region->cells < largest->cells && !(region->faces & ~largest->faces);
}

static Error *keep_before_sheets(const Scene *scene, const Regions *regions, bool *filled)
{
    const Region *largest = NULL, *rival = NULL, *end = regions->all + regions->count;
    for (const Region *region = regions->all; region < end; region++)
        if (region->behind_sheet && (!largest || region->cells > largest->cells))
            largest = region;
    for (const Region *region = regions->all; largest && region < end; region++) {
        if (!region->behind_sheet || region == largest)
            continue;
        filled[region - regions->all] = true;
        if (!is_pocket(region, largest, scene->domain.cells) &&
            (!rival || region->cells > rival->cells))
            rival = region;
    }
    if (!rival)
        return NULL;
    return error_in_setting("domain.fluid_at",
                            "missing; the open surface of \"%s\" cuts the fluid in two, with %.0f "
                            "and %.0f cells; give a point on the side to keep, or give the surface "
                            "a thickness to keep both",
                            scene->bodies[rival->body].options->name, largest->cells, rival->cells);
}

/* Collective. Counts each body's walls in the regions that are about to be filled. */
static void count_filled_links(Solids *solids, const Regions *regions, const bool *filled,
                               const World *world)
{
    guint next_cut = 0;
    for (const CellRun *run = regions->runs; run < regions->runs + regions->run_count; run++) {
        if (!run->cut_links)
            continue;
        const CutCell *cut = &g_array_index(solids->voxels.cuts, CutCell, next_cut++);
        for (int link = 0; link < LINKS && filled[run->region]; link++)
            if (cut->body[link]) {
                solids->filled_links[cut->body[link] - 1]++;
                solids->filled_sheet_links[cut->body[link] - 1] += cut->sheet_links >> link & 1;
            }
    }
    world_sum(world, solids->filled_links, solids->scene.count);
    world_sum(world, solids->filled_sheet_links, solids->scene.count);
}

static void count_face_cells(Solids *solids, const Regions *regions, const bool *filled,
                             const Layout *layout)
{
    for (const CellRun *run = regions->runs; run < regions->runs + regions->run_count; run++) {
        const unsigned faces = filled[run->region] ? 0 : regions->all[run->region].faces;
        for (int face = 0; face < FACES; face++)
            if (faces & solids->scene.site.open_faces & 1U << face)
                solids->face_cells[face][faces] += cell_run_on_face(run, &layout->whole, face);
    }
    for (int face = 0; face < FACES; face++)
        world_sum(layout->world, solids->face_cells[face], 1 << FACES);
}

Error *connectivity_resolve(Solids *solids, const DomainOptions *domain, const Layout *layout)
{
    if (!domain->has_fluid_at && !solids->scene.site.open_faces &&
        !world_any(layout->world, voxels_have_sheets(&solids->voxels)))
        return NULL;
    g_auto(Regions) regions = {0};
    TRY(regions_find(&solids->scene, &solids->voxels, layout, &regions));
    if (regions.count == 0)
        return NULL;
    g_autofree bool *filled = g_new0(bool, regions.count);
    TRY(domain->has_fluid_at ? keep_at_point(solids, &regions, domain->fluid_at, layout, filled)
                             : keep_before_sheets(&solids->scene, &regions, filled));
    for (int i = 0; i < regions.count; i++)
        solids->filled_cells += filled[i] ? regions.all[i].cells : 0;
    if (solids->filled_cells > 0) {
        count_filled_links(solids, &regions, filled, layout->world);
        regions_fill(&regions, filled, layout, &solids->voxels);
    }
    count_face_cells(solids, &regions, filled, layout);
    return NULL;
}
