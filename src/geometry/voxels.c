/* The walls' hits are gathered into cut cells block by block. A link keeps the least of its hits,
 * so the order in which they come does not matter. */
#include "lbm3d/geometry/voxels.h"
#include "memory_check.h"
#include "wall_search.h"

#include <math.h>
#include <string.h>

/* A flat wall cuts five links of a cell, and an array may have twice the room that it uses. */
enum { HITS_PER_CELL = 10 };

/* Marks the fluid cells of a row that have a link to a solid cell. */
static void mark_beside_solid(const BodyMask *mask, const int first[3], int *restrict marks)
{
    const int count = mask->box.cells[0];
    const uint16_t *own = mask_at(mask, first[0], first[1], first[2]), *neighbours[LINKS];
    for (int link = 0; link < LINKS; link++)
        neighbours[link] =
            mask_at(mask, first[0] + link_velocity(link, 0), first[1] + link_velocity(link, 1),
                    first[2] + link_velocity(link, 2));
    for (int x = 0; x < count; x++) {
        uint16_t solid = 0;
        UNROLL
        for (int link = 0; link < LINKS; link++)
            solid |= neighbours[link][x];
        marks[x] = (solid != 0) & (own[x] == 0);
    }
}

static bool is_staircase(const Scene *scene)
{
    return scene->site.allows_staircase && scene->count == 1 && scene->bodies[0].image;
}

/* Marks those of a row's cells beside solid ones that are to be listed. */
static void mark_listed(const WallSearch *search, const int first[3], int *marks)
{
    const Box *box = &search->mask.box, inner = box_grow(box, ALL_FACES, -1);
    mark_beside_solid(&search->mask, first, marks);
    if (is_staircase(search->scene) &&
        box_holds(&inner, (int[3]){first[0] + 1, first[1], first[2]}))
        memset(marks + 1, 0, (size_t)inner.cells[0] * sizeof *marks);
}

static void keep_nearest(const WallHit *hit, CutCell *cut)
{
    float *fraction = &cut->fraction[hit->link];
    uint16_t *body = &cut->body[hit->link];
    if (!*body || hit->fraction < *fraction || (hit->fraction == *fraction && hit->body < *body)) {
        *fraction = hit->fraction;
        *body = hit->body;
        cut->sheet_links &= ~(1U << hit->link);
    }
    if (hit->fraction == *fraction && hit->body == *body)
        cut->sheet_links |= (uint32_t)hit->on_sheet << hit->link;
}

static uint16_t body_behind(const BodyMask *mask, const CutCell *cut, int link)
{
    return *mask_at(mask, cut->cell[0] + link_velocity(link, 0),
                    cut->cell[1] + link_velocity(link, 1), cut->cell[2] + link_velocity(link, 2));
}

static bool is_image(const Scene *scene, uint16_t body)
{
    return body && scene->bodies[body - 1].image;
}

/* Returns the body, as in CutCell.body, that blocks a diagonal link which passes between two solid
 * cells, if either is an image's voxel; otherwise zero. */
static uint16_t body_pinching(const Scene *scene, const uint16_t behind[LINKS], int link)
{
    const int plane = (link - XP_YP) / 4;
    const uint16_t one = behind[link_along(link, plane_first_axis(plane))],
                   other = behind[link_along(link, plane_second_axis(plane))];
    return is_image(scene, one) || is_image(scene, other) ? MIN(one, other) : 0;
}

/* An image's walls are half-way. A link to any other solid cell is cut too, even if round-off has
 * hidden the wall. */
static void close_links(const Scene *scene, const BodyMask *mask, CutCell *cut)
{
    uint16_t behind[LINKS];
    for (int link = 0; link < LINKS; link++) {
        behind[link] = body_behind(mask, cut, link);
        const uint16_t pinching =
            link < XP_YP || behind[link] ? 0 : body_pinching(scene, behind, link);
        if (pinching || is_image(scene, behind[link]) || (behind[link] && !cut->body[link]))
            keep_nearest(&(WallHit){.fraction = 0.5F,
                                    .link = (uint8_t)link,
                                    .body = MAX(pinching, behind[link])},
                         cut);
    }
}

/* Sets `cuts` to the cut cells of one block. `slots` is work space of an int for each cell: it
 * first marks the cut cells, then holds their indices in `cuts`. */
static void gather_block(const WallSearch *search, int64_t block, int *slots, GArray *cuts)
{
    const Box *box = &search->mask.box;
    const int width = box->cells[0];
    const int64_t first_row = block * search->block_rows;
    const int rows = (int)MIN(search->block_rows, search->rows - first_row);
    for (int row = 0, first[3]; row < rows; row++) {
        box_cell(box, (first_row + row) * width, first);
        mark_listed(search, first, slots + row * width);
    }
    g_autoptr(GArray) hits = wall_search_take(search, block);
    for (guint i = 0; i < hits->len; i++)
        slots[g_array_index(hits, WallHit, i).place] = 1;

    g_array_set_size(cuts, 0);
    for (int place = 0; place < rows * width; place++)
        if (slots[place]) {
            CutCell cut = {0};
            box_cell(box, first_row * width + place, cut.cell);
            slots[place] = (int)cuts->len;
            g_array_append_val(cuts, cut);
        }
    for (guint i = 0; i < hits->len; i++) {
        const WallHit *hit = &g_array_index(hits, WallHit, i);
        keep_nearest(hit, &g_array_index(cuts, CutCell, slots[hit->place]));
    }
    for (guint i = 0; i < cuts->len; i++)
        close_links(search->scene, &search->mask, &g_array_index(cuts, CutCell, i));
}

static void find_cuts(const WallSearch *search, GArray *all)
{
    const Box *box = &search->mask.box;
#pragma omp parallel
    {
        g_autofree int *slots = g_new0(int, search->block_rows * box->cells[0]);
        g_autoptr(GArray) cuts = g_array_new(FALSE, FALSE, sizeof(CutCell));
#pragma omp for schedule(dynamic) ordered
        for (int64_t block = 0; block < search->blocks; block++) {
            gather_block(search, block, slots, cuts);
#pragma omp ordered
            g_array_append_vals(all, cuts->data, cuts->len);
        }
    }
}

/* Checks that the host has room for the cut cells, whose number is estimated by the fluid cells
 * beside solid ones. GLib rounds their array up to a power of two. */
static Error *check_memory(const WallSearch *search)
{
    const Box *box = &search->mask.box;
    int64_t count = 0;
#pragma omp parallel reduction(+ : count)
    {
        g_autofree int *marks = g_new(int, box->cells[0]);
#pragma omp for
        for (int64_t row = 0; row < search->rows; row++) {
            int first[3];
            box_cell(box, row * box->cells[0], first);
            mark_listed(search, first, marks);
            for (int x = 0; x < box->cells[0]; x++)
                count += marks[x];
        }
    }
    bool has_shapes = false;
    for (int index = 0; index < search->scene->count; index++)
        has_shapes |= !search->scene->bodies[index].image;
    const double cuts = exp2(ceil(log2((double)(count + 1) * sizeof(CutCell))));
    const double hits = has_shapes ? (double)count * HITS_PER_CELL * sizeof(WallHit) : 0;
    return memory_check(cuts + hits, "use fewer cells or more machines",
                        "a list of %.0f cells beside walls", (double)count);
}

Error *voxels_build(const Scene *scene, const Box *box, Voxels *voxels)
{
    *voxels = (Voxels){.box = *box,
                       .cuts = g_array_new(FALSE, FALSE, sizeof(CutCell)),
                       .is_staircase = is_staircase(scene)};
    if (box_volume(box) == 0)
        return NULL;
    g_auto(WallSearch) search;
    TRY(wall_search_start(scene, box, &search));
    TRY(check_memory(&search));
    wall_search_trace(&search);
    find_cuts(&search, voxels->cuts);
    voxels->body = mask_strip_border(&search.mask);
    return NULL;
}

void voxels_move(Voxels *voxels, const int offset[3])
{
    for (int axis = 0; axis < 3; axis++) {
        voxels->box.first[axis] += offset[axis];
        voxels->offset[axis] += offset[axis];
        for (guint i = 0; offset[axis] && i < voxels->cuts->len; i++)
            g_array_index(voxels->cuts, CutCell, i).cell[axis] += offset[axis];
    }
}

int voxels_find_cut(const Voxels *voxels, const int cell[3])
{
    guint index = 0;
    return g_array_binary_search(voxels->cuts, cell, cell_compare, &index) ? (int)index : -1;
}

unsigned voxels_unlisted_links(const Voxels *voxels, const int cell[3])
{
    const Box *box = &voxels->box;
    const ptrdiff_t stride[3] = {1, box->cells[0], (ptrdiff_t)box->cells[0] * box->cells[1]};
    const uint16_t *body = voxels->body;
    for (int axis = 0; axis < 3; axis++) {
        const int layer = cell[axis] - box->first[axis];
        if (!voxels->is_staircase || layer < 1 || layer > box->cells[axis] - 2)
            return 0;
        body += layer * stride[axis];
    }
    return *body ? 0 : staircase_links(body, stride);
}

CutCell voxels_walls_at(const Voxels *voxels, const int cell[3])
{
    const unsigned unlisted = voxels_unlisted_links(voxels, cell);
    const int index = unlisted ? -1 : voxels_find_cut(voxels, cell);
    if (index >= 0)
        return g_array_index(voxels->cuts, CutCell, index);
    CutCell cut = {.cell = {cell[0], cell[1], cell[2]}};
    FOR_LINKS (link, unlisted) {
        cut.body[link] = 1;
        cut.fraction[link] = 0.5F;
    }
    return cut;
}

unsigned cut_cell_duct_walls(const Scene *scene, const CutCell *cut)
{
    unsigned links = 0;
    FOR_LINKS (link, cut_cell_walls(cut))
        links |= scene->bodies[cut->body[link] - 1].is_duct ? 1U << link : 0;
    return links;
}

/* The links along any one axis measure the whole volume, so each axis counts by the square of the
 * normal's part along it. */
double cut_cell_overhang(const CutCell *cut, const float normals[LINKS][3], unsigned links)
{
    double volume = 0;
    FOR_LINKS (link, links & AXIAL_LINKS)
        volume += (cut->fraction[link] - 0.5) * normals[link][link / 2] * normals[link][link / 2];
    return volume;
}

bool voxels_have_sheets(const Voxels *voxels)
{
    for (guint i = 0; i < voxels->cuts->len; i++)
        if (g_array_index(voxels->cuts, CutCell, i).sheet_links)
            return true;
    return false;
}

void voxels_clear(Voxels *voxels)
{
    g_clear_pointer(&voxels->body, g_free);
    g_clear_pointer(&voxels->normals, g_free);
    g_clear_pointer(&voxels->cuts, g_array_unref);
}
