#include "vicinity.h"

Vicinity vicinity_new(const Lattice *lattice, GArray *cuts, GArray *elements)
{
    return (Vicinity){lattice, cuts, elements, .wanted = g_array_new(FALSE, FALSE, sizeof(Cell))};
}

void vicinity_clear(Vicinity *around)
{
    g_array_unref(around->wanted);
    g_clear_pointer(&around->requests, g_array_unref);
    g_clear_pointer(&around->walls, g_array_unref);
}

void vicinity_reach(const Vicinity *around, Cell cell, Cell *lowest, Cell *highest)
{
    const Layout *layout = &around->lattice->options.layout;
    for (int axis = 0; axis < 3; axis++) {
        const bool periodic =
            layout->options.periodic[orientation_user_axis(&layout->orientation, axis)];
        const int place = around->lattice->now.shape.first[axis] + cell.at[axis];
        lowest->at[axis] = periodic ? INT_MIN : -place;
        highest->at[axis] = periodic ? INT_MAX : halo_whole_cells(layout, axis) - 1 - place;
    }
}

/* Moves along the link that points most nearly along the offset that remains, and returns that
 * link; REST at the way's end. */
static int advance(Cell *cell, Cell *remaining)
{
    int best = REST, most = 0;
    for (int link = 0; link < LINKS; link++) {
        int along = 0;
        for (int axis = 0; axis < 3; axis++)
            along += link_velocity(link, axis) * remaining->at[axis];
        const int gain = along * abs(along) * (link < XP_YP ? 2 : 1);
        best = gain > most ? link : best;
        most = MAX(most, gain);
    }
    for (int axis = 0; axis < 3; axis++) {
        cell->at[axis] += link_velocity(best, axis);
        remaining->at[axis] -= link_velocity(best, axis);
    }
    return best;
}

/* Wraps a cell round the periodic axes, and returns whether it is the patch's. If not, the cell
 * then counts from the whole box's first. */
static bool wrap(const Lattice *lattice, Cell *cell)
{
    const FieldShape *shape = &lattice->now.shape;
    bool own = true;
    for (int axis = 0; axis < 3; axis++) {
        const int side = halo_whole_cells(&lattice->options.layout, axis);
        cell->at[axis] = ((cell->at[axis] + shape->first[axis]) % side + side) % side;
        own &= cell->at[axis] >= shape->first[axis] &&
               cell->at[axis] < shape->first[axis] + shape->cells[axis];
    }
    for (int axis = 0; axis < 3 && own; axis++)
        cell->at[axis] -= shape->first[axis];
    return own;
}

void vicinity_want(Vicinity *around, Cell cell, Cell offset)
{
    while (advance(&cell, &offset) != REST) {
        Cell wrapped = cell;
        if (!wrap(around->lattice, &wrapped))
            g_array_append_val(around->wanted, wrapped);
    }
}

static CellWalls own_walls(const Vicinity *around, Cell cell)
{
    CellWalls walls = {0};
    guint index = 0;
    if (!g_array_binary_search(around->cuts, &cell, cell_compare, &index))
        return walls;
    const CutCell *cut = &g_array_index(around->cuts, CutCell, index);
    walls.cut_links = cut_cell_walls(cut) | cut->opening_links;
    walls.opening_links = cut->opening_links;
    if (!cut_cell_walls(cut) || !around->elements || !around->lattice->stored_physics.wall_model)
        return walls;
    const WallElement *element = &g_array_index(around->elements, WallElement, index);
    for (int axis = 0; axis < 3; axis++)
        walls.normal[axis] = element->normal[axis];
    walls.missed = element->missed;
    return walls;
}

void vicinity_exchange(Vicinity *around)
{
    GArray *wanted = around->wanted;
    remote_cells_sort(wanted);
    around->requests = remote_cells_request(around->lattice, wanted);
    g_autoptr(GArray) answers = g_array_new(FALSE, FALSE, sizeof(CellWalls));
    for (guint i = 0; i < around->requests->len; i++) {
        const CellWalls walls =
            own_walls(around, g_array_index(around->requests, CellRequest, i).cell);
        g_array_append_val(answers, walls);
    }
    around->walls = remote_cells_answer(around->lattice, wanted, around->requests, answers);
}

static guint wanted_index(const Vicinity *around, Cell cell)
{
    guint index = 0;
    g_array_binary_search(around->wanted, &cell, cell_compare, &index);
    return index;
}

CellWalls vicinity_walls(const Vicinity *around, Cell cell)
{
    return wrap(around->lattice, &cell)
               ? own_walls(around, cell)
               : g_array_index(around->walls, CellWalls, wanted_index(around, cell));
}

static bool is_hollow(const Lattice *lattice, Cell cell)
{
    const Layout *layout = &lattice->options.layout;
    Cell place = layout_user_cell(layout, cell.at);
    for (int axis = 0; axis < 3; axis++) {
        const int side = layout->whole.cells[axis];
        place.at[axis] = (place.at[axis] % side + side) % side;
    }
    return nesting_is_hollow(&layout->options, place.at);
}

/* Every link to a solid cell is cut, so a way of whole links ends in the fluid. */
bool vicinity_hide(const Vicinity *around, Cell cell, Cell offset)
{
    for (;;) {
        const Cell from = cell;
        const int link = advance(&cell, &offset);
        if (link == REST)
            return false;
        if (vicinity_walls(around, from).cut_links & 1U << link ||
            (around->lattice->options.layout.options.nesting.children &&
             is_hollow(around->lattice, cell)))
            return true;
    }
}

void vicinity_locate(const Vicinity *around, Cell cell, Cell offset, Tap *tap)
{
    const Field *field = &around->lattice->now;
    const FieldView on_host = field_host_view(field);
    for (int axis = 0; axis < 3; axis++)
        cell.at[axis] += offset.at[axis];
    tap->is_remote = !wrap(around->lattice, &cell);
    tap->offset = tap->is_remote ? (int64_t)wanted_index(around, cell) * field->shape.components
                                 : view_offset(&on_host, cell);
}
