/* Each end of a solid span is a wall in one link, and a hit for the fluid cells at that link's
 * ends. Hits are found layer by layer, then gathered into cut cells block by block. A link keeps
 * the least of its hits, so the order in which they come does not matter. */
#include "lbm3d/geometry/voxels.h"
#include "mask.h"
#include "memory_check.h"

#include <math.h>
#include <omp.h>

enum { BLOCK_CELLS = 1 << 16 };

/* A flat wall cuts five links of a cell, and an array may have twice the room that it uses. */
enum { HITS_PER_CELL = 10 };

/* A wall on one link of one fluid cell. */
typedef struct {
    int place; /* of the cell in its block */
    float fraction;
    uint16_t body;
    uint8_t link;
    bool on_sheet;
} WallHit;

/* The state of the search for walls in one box. A block is a range of whole rows of the box. */
typedef struct {
    const Scene *scene;
    BodyMask mask;
    PeriodicPieces around;
    int64_t rows, blocks;
    int block_rows, threads;
    GArray **hits; /* [threads][blocks]; NULL where there are none */
} WallSearch;

static void add_hit(const WallSearch *search, const int cell[3], WallHit hit)
{
    const Box *box = &search->mask.box;
    for (int axis = 0; axis < 3; axis++)
        if (cell[axis] < box->first[axis] || cell[axis] >= box->first[axis] + box->cells[axis])
            return;
    if (*mask_at(&search->mask, cell[0], cell[1], cell[2]))
        return;
    const int64_t row =
        (int64_t)(cell[2] - box->first[2]) * box->cells[1] + (cell[1] - box->first[1]);
    hit.place = (int)(row % search->block_rows) * box->cells[0] + (cell[0] - box->first[0]);
    GArray **hits = &search->hits[omp_get_thread_num() * search->blocks + row / search->block_rows];
    if (!*hits)
        *hits = g_array_new(FALSE, FALSE, sizeof(WallHit));
    g_array_append_val(*hits, hit);
}

/* Rounds a distance along a link to a multiple of 2^-24, a float's spacing just below 1. So walls
 * that differ only by round-off tie near 0 as they do near 1. */
static float to_fraction(double distance)
{
    return (float)(floor(distance * 0x1p24 + 0.5) * 0x1p-24);
}

/* Adds the walls of every body on the lines through a piece in the direction of `link`. */
static void find_walls(const WallSearch *search, const PeriodicPiece *piece, int link,
                       Tracer *tracer)
{
    const Lines lines = trace_lines(tracer, link, &piece->cells);
    for (guint k = 0; k < tracer->bodies->len; k++) {
        const int body = g_array_index(tracer->bodies, int, k);
        trace_body(tracer, body, &lines, &piece->cells);
        for (guint end = 0; end < 2 * tracer->spans->len; end++) {
            const LineSpan *span = &g_array_index(tracer->spans, LineSpan, end / 2);
            const double wall = end % 2 ? span->to : span->from;
            const int owner = span->body[end % 2];
            const bool on_sheet = span->part == SHEET && search->scene->bodies[owner].triangles;
            for (int side = 0; side < 2; side++) {
                const int at = (int)floor(wall) + side;
                int cell[3] = {piece->shift[0], piece->shift[1], piece->shift[2]};
                cell[lines.along] += at;
                cell[lines.across] += (int)span->line + lines.slope * at;
                cell[lines.normal] += (int)lines.layer;
                add_hit(search, cell,
                        (WallHit){.fraction = to_fraction(fabs(wall - at)),
                                  .link = (uint8_t)(side ? link_opposite(link) : link),
                                  .body = (uint16_t)(owner + 1),
                                  .on_sheet = on_sheet});
            }
        }
    }
}

static void search_layer(const WallSearch *search, int normal, int layer, Tracer *tracer)
{
    trace_layer(tracer, normal, layer);
    for (int link = 0; link < LINKS; link += 2)
        for (int i = 0; i < search->around.count; i++)
            if (trace_normal(link) == normal && search->around.pieces[i].shift[normal] == 0)
                find_walls(search, &search->around.pieces[i], link, tracer);
}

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

/* Moves all threads' hits in a block into one array, which the caller frees. */
static GArray *take_hits(const WallSearch *search, int64_t block)
{
    GArray *all = g_array_new(FALSE, FALSE, sizeof(WallHit));
    for (int thread = 0; thread < search->threads; thread++) {
        g_autoptr(GArray) hits = g_steal_pointer(&search->hits[thread * search->blocks + block]);
        if (hits)
            g_array_append_vals(all, hits->data, hits->len);
    }
    return all;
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
        mark_beside_solid(&search->mask, first, slots + row * width);
    }
    g_autoptr(GArray) hits = take_hits(search, block);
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
#pragma omp parallel num_threads(search->threads)
    {
        g_auto(Tracer) tracer = tracer_new(search->scene);
        for (int normal = 0; normal < 3; normal++) {
#pragma omp for schedule(dynamic)
            for (int layer = 0; layer < box->cells[normal]; layer++)
                search_layer(search, normal, box->first[normal] + layer, &tracer);
        }
        g_autofree int *slots = g_new(int, search->block_rows * box->cells[0]);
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
            mark_beside_solid(&search->mask, first, marks);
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
    *voxels = (Voxels){.box = *box, .cuts = g_array_new(FALSE, FALSE, sizeof(CutCell))};
    if (box_volume(box) == 0)
        return NULL;
    WallSearch search = {.scene = scene,
                         .around = periodic_pieces_around(scene, box),
                         .rows = (int64_t)box->cells[1] * box->cells[2],
                         .block_rows = MAX(BLOCK_CELLS / box->cells[0], 1),
                         .threads = omp_get_max_threads()};
    Error *failure = mask_build(scene, box, &search.mask);
    if (!failure)
        failure = check_memory(&search);
    if (failure) {
        g_free(search.mask.body);
        return failure;
    }
    search.blocks = (search.rows + search.block_rows - 1) / search.block_rows;
    search.hits = g_new0(GArray *, search.threads * search.blocks);
    find_cuts(&search, voxels->cuts);
    g_free(search.hits);
    voxels->body = mask_strip_border(&search.mask);
    return NULL;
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
    g_clear_pointer(&voxels->cuts, g_array_unref);
}
