#include "lbm3d/setup/sections.h"
#include "lbm3d/base/vector.h"
#include "lbm3d/lbm/duct_walls.h"

/* A fluid cell beside a section's plane, on its way to the root. */
typedef struct {
    int rank;
    SectionCell place;
    unsigned cut_links;
    bool reached;
} SlabCell;

void section_normal(const SectionOptions *section, double normal[3])
{
    for (int axis = 0; axis < 3; axis++)
        normal[axis] = section->normal[axis] / vector_length(section->normal);
}

static unsigned cut_links_at(const Plan *plan, const int cell[3])
{
    const Voxels *voxels = plan->lattice.voxels;
    const int index = voxels ? voxels_find_cut(voxels, cell) : -1;
    const CutCell *cut = index < 0 ? NULL : &g_array_index(voxels->cuts, CutCell, index);
    return cut ? cut_cell_walls(cut) | cut->opening_links : 0;
}

/* This rank's fluid cells beside the plane. Each line of cells along the steepest axis interpolates
 * between two of them. */
static GArray *find_slab(const Plan *plan, const double point[3], const double normal[3])
{
    int steepest = 0;
    for (int axis = 1; axis < 3; axis++)
        steepest = fabs(normal[axis]) > fabs(normal[steepest]) ? axis : steepest;
    const Box *patch = &plan->lattice.layout.patch, base = box_face(patch, 2 * steepest, 1);
    GArray *slab = g_array_new(FALSE, FALSE, sizeof(SlabCell));
    for (int64_t i = 0; i < 2 * (int64_t)box_volume(&base); i++) {
        SlabCell one = {0};
        int *cell = one.place.cell.at;
        box_cell(&base, i / 2, cell);
        const double crossing =
            cell[steepest] -
            vector_height((double[3]){cell[0], cell[1], cell[2]}, point, normal) / normal[steepest];
        const double layer = floor(crossing) + (double)(i % 2);
        cell[steepest] = (int)CLAMP(layer, 0, plan->domain.cells[steepest] - 1);
        one.place.area = (1 - fabs(layer - crossing)) / fabs(normal[steepest]);
        if (fabs(cell[steepest] - crossing) > 1.5 || !box_holds(patch, cell) ||
            solids_hold(&plan->solids, cell))
            continue;
        one.cut_links = cut_links_at(plan, cell);
        SlabCell *last = slab->len ? &g_array_index(slab, SlabCell, slab->len - 1) : NULL;
        if (last && cell_compare(&last->place.cell, cell) == 0)
            last->place.area += one.place.area;
        else
            g_array_append_val(slab, one);
    }
    return slab;
}

static int compare_slab_cells(const void *left, const void *right)
{
    return cell_compare(&((const SlabCell *)left)->place.cell,
                        &((const SlabCell *)right)->place.cell);
}

/* The index of the cell that is nearest to a point; -1 if none is within a cell and a half. */
static int nearest_cell(const GArray *slab, const double point[3])
{
    int nearest = -1;
    double least = 1.5;
    for (guint i = 0; i < slab->len; i++) {
        const int *cell = g_array_index(slab, SlabCell, i).place.cell.at;
        const double distance = vector_distance((double[3]){cell[0], cell[1], cell[2]}, point);
        nearest = distance < least ? (int)i : nearest;
        least = fmin(least, distance);
    }
    return nearest;
}

/* Marks the cells that open links within the slab join to a point, and appends them in order. */
static void flood(GArray *slab, const double point[3], GArray *cells)
{
    g_array_sort(slab, compare_slab_cells);
    const int first = nearest_cell(slab, point);
    g_autoptr(GArray) front =
        g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(int)), &first, first >= 0);
    for (guint next = 0; next < front->len; next++) {
        SlabCell *from = &g_array_index(slab, SlabCell, g_array_index(front, int, next));
        from->reached = true;
        FOR_LINKS (link, ALL_LINKS & ~from->cut_links) {
            SlabCell wanted = *from;
            guint index = 0;
            for (int axis = 0; axis < 3; axis++)
                wanted.place.cell.at[axis] += link_velocity(link, axis);
            if (!g_array_binary_search(slab, &wanted, compare_slab_cells, &index) ||
                g_array_index(slab, SlabCell, index).reached)
                continue;
            g_array_index(slab, SlabCell, index).reached = true;
            g_array_append_val(front, index);
        }
    }
    for (guint i = 0; i < slab->len; i++)
        g_array_append_vals(cells, &g_array_index(slab, SlabCell, i).place,
                            g_array_index(slab, SlabCell, i).reached);
}

/* An opening in a section's plane, which leaves it cells on one side only; NULL if there is none.
 */
static const Opening *opening_at(const Plan *plan, const double point[3], const double normal[3])
{
    for (const Opening *one = plan->openings.all; one < plan->openings.all + plan->openings.count;
         one++)
        if (one->kind != OPENING_SHUT && fabs(vector_height(one->cap.center, point, normal)) < 1 &&
            fabs(vector_dot(one->cap.normal, normal)) > 0.9 &&
            vector_distance(one->cap.center, point) < one->cap.width / 2 + 1)
            return one;
    return NULL;
}

static Error *find_section(const Plan *plan, int index, GArray *cells)
{
    const SectionOptions *section = &plan->options->sections.sections[index];
    const bool has_normal = vector_length(section->normal) > 0;
    g_autofree char *key = g_strdup_printf("sections.[%d].%s", index, has_normal ? "at" : "normal");
    if (!has_normal)
        return error_in_setting(key, "is zero; give the direction of the flow through the section");
    double point[3], normal[3];
    section_normal(section, normal);
    for (int axis = 0; axis < 3; axis++)
        point[axis] = domain_to_cells(&plan->domain, axis, section->at[axis]);
    const Opening *opening = opening_at(plan, point, normal);
    if (opening)
        return error_in_setting(
            key,
            "lies within a cell of the opening \"%s\", which reports its own flow; move it inwards",
            opening->options->name);
    g_autoptr(GArray) own = find_slab(plan, point, normal);
    g_autoptr(GArray) slab = world_deliver(plan_world(plan), own);
    flood(slab, point, cells);
    guint count = cells->len;
    world_share(plan_world(plan), &count, sizeof count);
    if (count == 0)
        return error_in_setting(
            key, "lies in no fluid; give a point within the flow, in the case's units");
    world_share(plan_world(plan), g_array_set_size(cells, count)->data,
                count * sizeof(SectionCell));
    return NULL;
}

Error *sections_find(Plan *plan)
{
    const int count = plan->options->sections.count;
    if (count && plan->block_count > 1)
        return error_in_setting("sections", "do not work with refine; remove one of the two");
    if (count == 0 || plan->coarse)
        return NULL;
    plan->sections = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (int i = 0; i < count; i++) {
        g_ptr_array_add(plan->sections, g_array_new(FALSE, FALSE, sizeof(SectionCell)));
        TRY(find_section(plan, i, plan->sections->pdata[i]));
    }
    return NULL;
}

void sections_meet_walls(const Plan *plan)
{
    for (guint section = 0; plan->sections && section < plan->sections->len; section++) {
        GArray *cells = plan->sections->pdata[section];
        g_autofree double *overhangs = g_new(double, cells->len);
        for (guint i = 0; i < cells->len; i++)
            overhangs[i] =
                duct_overhang(&plan->lattice, g_array_index(cells, SectionCell, i).cell.at);
        world_sum(plan_world(plan), overhangs, (int)cells->len);
        for (guint i = 0; i < cells->len; i++)
            g_array_index(cells, SectionCell, i).overhang = overhangs[i];
    }
}
