#include "lbm3d/grid/cell_listing.h"
#include "halo_regions.h"

#include "lbm3d/grid/halo.h"

enum { MAX_SLOTS = INT_MAX - 32 * SLOT_BLOCK };

/* A list without a map. Each row starts a word. */
static CellList empty_list(const Layout *layout)
{
    const FieldShape shape = halo_field_shape(layout, 1, PRECISION_FP32);
    CellList list = {0};
    ptrdiff_t stride = 1;
    for (int axis = 0; axis < 3; axis++) {
        const int ghosts = !shape.wraps[axis], multiple = axis ? 1 : MAP_WORD_CELLS;
        list.view.cells[axis] = shape.cells[axis];
        list.view.wraps[axis] = shape.wraps[axis];
        list.view.stride[axis] = stride;
        list.view.list.origin += ghosts * stride;
        stride *= (ptrdiff_t)pieces(shape.cells[axis] + 2 * ghosts, multiple) * multiple;
    }
    list.words = stride / MAP_WORD_CELLS;
    return list;
}

static bool is_marked(const CellList *list, Cell cell)
{
    const ptrdiff_t index = list->view.list.origin + view_place(&list->view, cell);
    return list->map[index / MAP_WORD_CELLS].stored >> index % MAP_WORD_CELLS & 1;
}

static void mark(CellList *list, Cell cell, bool stored)
{
    const ptrdiff_t index = list->view.list.origin + view_place(&list->view, cell);
    list->map[index / MAP_WORD_CELLS].stored |= (uint32_t)stored << index % MAP_WORD_CELLS;
}

static void mark_fluid(const Layout *layout, const uint16_t *solid, CellList *list)
{
    const FieldView patch = layout_host_view(layout);
    const int *cells = patch.cells;
    int64_t count = 0;
#pragma omp parallel for collapse(2) reduction(+ : count)
    for (int z = 0; z < cells[2]; z++)
        for (int y = 0; y < cells[1]; y++)
            for (Cell cell = {{0, y, z}}; cell.at[0] < cells[0]; cell.at[0]++) {
                const bool is_fluid = !solid || !solid[view_place(&patch, cell)];
                mark(list, cell, is_fluid);
                count += is_fluid;
            }
    list->fluid_cells = (double)count;
}

/* A fluid cell in one of a rank's halo regions. */
typedef struct {
    int rank, direction;
    int64_t index; /* in the region */
} HaloCell;

/* Collective. */
static void mark_halo(const Layout *layout, CellList *list)
{
    g_autoptr(GArray) own = g_array_new(FALSE, FALSE, sizeof(HaloCell));
    Cell cell;
    for (int direction = 0; direction < HALO_DIRECTIONS; direction++) {
        const Box region = halo_region(list->view.cells, halo_direction(direction), 0);
        HaloCell sent = {halo_partner(layout, halo_direction(direction)), direction, 0};
        for (; sent.rank >= 0 && sent.index < (int64_t)box_volume(&region); sent.index++) {
            box_cell(&region, sent.index, cell.at);
            g_array_append_vals(own, &sent, is_marked(list, cell));
        }
    }
    g_autoptr(GArray) others = world_deliver(layout->world, own);
    for (guint i = 0; i < others->len; i++) {
        const HaloCell *got = &g_array_index(others, HaloCell, i);
        const Box region =
            halo_region(list->view.cells, halo_direction(HALO_DIRECTIONS - 1 - got->direction), 1);
        box_cell(&region, got->index, cell.at);
        mark(list, cell, true);
    }
    list->halo_cells = MAX(own->len, others->len);
}

/* Each face reaches over the ghost cells of the other axes, which marks the edges. */
static void mark_ghosts(const Layout *layout, CellList *list)
{
    unsigned ends = 0;
    for (int axis = 0; axis < 3; axis++)
        ends |= list->view.wraps[axis] ? 0 : 3U << 2 * axis;
    const Box patch = box_whole(list->view.cells);
    for (int face = 0; face < FACES; face++) {
        if (!(ends & ~halo_faces(layout) & 1U << face))
            continue;
        const Box widened = box_grow(&patch, ends & ~(3U << face / 2 * 2), 1),
                  layer = box_face(&widened, face, 1);
        for (int64_t i = 0; i < (int64_t)box_volume(&layer); i++) {
            Cell cell;
            box_cell(&layer, i, cell.at);
            const bool stored = is_marked(list, cell);
            cell.at[face / 2] += face_sign(face);
            mark(list, cell, stored);
        }
    }
}

static Error *number_slots(CellList *list)
{
    int64_t slots = FIRST_SLOT;
    for (MapWord *word = list->map; word < list->map + list->words; word++) {
        word->first = (uint32_t)slots;
        slots += word->stored ? bit_count(word->stored) : 0;
    }
    if (slots > MAX_SLOTS)
        return error_new(
            STATUS_MACHINE,
            "a rank would have %.0f cells of fluid, and sparse storage holds %d; use more ranks",
            (double)slots, MAX_SLOTS);
    list->view.list.slots = pieces((int)slots + SPARE_SLOTS, SLOT_BLOCK) * SLOT_BLOCK;
    return NULL;
}

Error *cell_list_create(const Layout *layout, const uint16_t *solid, CellList *list)
{
    *list = empty_list(layout);
    list->view.list.map = list->map = g_new0(MapWord, list->words);
    mark_fluid(layout, solid, list);
    mark_halo(layout, list);
    mark_ghosts(layout, list);
    return world_agree(layout->world, number_slots(list));
}

double cell_list_map_bytes(const Layout *layout)
{
    const CellList list = empty_list(layout);
    return cell_list_bytes(&list);
}
