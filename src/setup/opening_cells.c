#include "opening_cells.h"

#include "lbm3d/base/vector.h"
#include "lbm3d/geometry/cap_search.h"

/* In the finest cells. A narrower hole in a vessel is a flaw of its mesh. */
static const double MIN_RIM_WIDTH = 4;

static const char *place_key(const Opening *opening)
{
    return opening->options->cap.has_at ? "at" : opening->options->cap.solid ? "solid" : "file";
}

static Error *check_distinct(const Plan *plan, int index)
{
    const Opening *all = plan->openings.all;
    const Cap *cap = &all[index].cap;
    for (int other = 0; other < index; other++) {
        if (vector_distance(all[other].cap.center, cap->center) > 0.01 ||
            fabs(all[other].cap.width - cap->width) > 0.01)
            continue;
        g_autofree char *place = domain_describe_point(&plan->domain, cap->center);
        return opening_error(index, place_key(&all[index]),
                             "leads to the same end as \"%s\", at %s; give each its own end, and "
                             "points in the case's units, after any scale",
                             all[other].options->name, place);
    }
    return NULL;
}

Error *opening_cells_find_caps(Plan *plan)
{
    Openings *openings = &plan->openings;
    Scene *scene = &plan->solids.scene;
    if (plan->options->permeability.given)
        return NULL;
    g_autoptr(CapSearch) search = cap_search_new(scene);
    scene->open_caps = g_ptr_array_new();
    for (int i = 0; i < openings->count; i++) {
        Opening *opening = &openings->all[i];
        g_autoptr(Error) failure = cap_search_find(search, &opening->options->cap, &opening->cap);
        if (failure)
            return opening_error(i, place_key(opening), "%s", failure->message);
        TRY(check_distinct(plan, i));
        opening->area = opening->cap.area * pow(plan->domain.spacing, 2);
        cap_solve_profile(&opening->cap, opening->options->profile == PROFILE_UNIFORM);
        if (opening->kind != OPENING_SHUT)
            g_ptr_array_add(scene->open_caps, &opening->cap);
    }
    openings->spare_rims = cap_search_spare_rims(search, ldexp(MIN_RIM_WIDTH, -plan_depth(plan)));
    return NULL;
}

/* Collective. The index of an opening that has no axial link; -1 if all have. */
static int find_bare(const Plan *plan)
{
    const Openings *openings = &plan->openings;
    const GArray *cuts = plan->solids.voxels.cuts;
    g_autofree double *found = g_new0(double, openings->count);
    for (guint i = 0; i < cuts->len; i++)
        if (g_array_index(cuts, CutCell, i).opening_links & AXIAL_LINKS)
            found[g_array_index(cuts, CutCell, i).opening] = 1;
    world_max(plan_world(plan), found, openings->count);
    for (int i = 0; i < openings->count; i++)
        if (found[i] == 0 && openings->all[i].kind != OPENING_SHUT)
            return i;
    return -1;
}

/* A cell between two openings belongs to the first. */
Error *opening_cells_mark(Plan *plan)
{
    const Openings *openings = &plan->openings;
    GArray *cuts = plan->solids.voxels.cuts;
    if (!openings_are_open(openings))
        return NULL;
#pragma omp parallel for schedule(dynamic, 256)
    for (guint i = 0; i < cuts->len; i++) {
        CutCell *cut = &g_array_index(cuts, CutCell, i);
        for (int k = 0; k < openings->count && !cut->opening_links; k++) {
            cut->opening_links =
                openings->all[k].kind == OPENING_SHUT ? 0 : cap_links(&openings->all[k].cap, cut);
            cut->opening = cut->opening_links ? (unsigned)k : 0;
        }
    }
    const int bare = find_bare(plan);
    if (bare < 0)
        return NULL;
    g_autofree char *place = domain_describe_point(&plan->domain, openings->all[bare].cap.center);
    return opening_error(bare, NULL,
                         "meets no cell at %s, where it is %.2g cells wide; lower domain.spacing, "
                         "or shut it with inflow = 0",
                         place, openings->all[bare].cap.width);
}

Error *opening_cells_check_kept(const Plan *plan)
{
    const int bare = openings_are_open(&plan->openings) ? find_bare(plan) : -1;
    if (bare < 0)
        return NULL;
    return opening_error(bare, NULL,
                         "has no way to %s; look at the preview that --check writes without "
                         "openings, and lower domain.spacing if a narrow passage is shut",
                         plan->options->domain.has_fluid_at ? "domain.fluid_at, or to an outlet"
                                                            : "an outlet");
}
