#include "lbm3d/grid/halo.h"

/* One of the 27 offsets, along the storage axes. */
static Cell direction_at(int index)
{
    return (Cell){{index % 3 - 1, index / 3 % 3 - 1, index / 9 - 1}};
}

enum { DIRECTIONS = 27 };

/* The rank whose cells lie across a face or an edge; negative if there are no ghosts to fill. */
static int neighbour(const Partition *partition, Cell direction)
{
    const Orientation orientation = orientation_choose(partition->whole.cells);
    int offset[3], crossed = 0;
    for (int axis = 0; axis < 3; axis++) {
        offset[axis] = direction.at[orientation.storage_axis[axis]];
        if (offset[axis] && partition->wraps[axis])
            return -1;
        crossed += offset[axis] != 0;
    }
    return crossed == 1 || crossed == 2 ? partition_neighbour(partition, offset) : -1;
}

/* The outermost cells in a direction, or with `depth` 1 the ghosts beyond them. */
static Box rim(const int cells[3], Cell direction, int depth)
{
    Box box = box_whole(cells);
    for (int axis = 0; axis < 3; axis++)
        if (direction.at[axis]) {
            box.first[axis] = direction.at[axis] < 0 ? -depth : cells[axis] - 1 + depth;
            box.cells[axis] = 1;
        }
    return box;
}

unsigned halo_faces(const Partition *partition)
{
    unsigned faces = 0;
    for (int face = 0; face < FACES; face++) {
        Cell direction = {{0}};
        direction.at[face / 2] = face % 2 ? 1 : -1;
        faces |= neighbour(partition, direction) >= 0 ? 1U << face : 0;
    }
    return faces;
}

double halo_bytes(const Partition *partition, const FieldShape *shape)
{
    double cells = 0;
    for (int index = 0; index < DIRECTIONS; index++) {
        const Box box = rim(shape->cells, direction_at(index), 0);
        cells += neighbour(partition, direction_at(index)) >= 0 ? box_volume(&box) : 0;
    }
    return cells * gather_scatter_item_bytes(shape->components, shape->precision);
}

static void list_rim(const Partition *partition, const FieldView *view, Cell direction, int depth,
                     GArray *items)
{
    const Box box = rim(view->cells, direction, depth);
    const int rank = neighbour(partition, direction);
    for (int64_t i = 0; rank >= 0 && i < (int64_t)box_volume(&box); i++) {
        Cell cell;
        box_cell(&box, i, cell.at);
        const RemoteItem item = {rank, view_offset(view, cell)};
        g_array_append_val(items, item);
    }
}

Error *halo_create(const Partition *partition, const Field *field, GatherScatter *plan)
{
    g_autoptr(GArray) local = g_array_new(FALSE, FALSE, sizeof(Link));
    g_autoptr(GArray) sends = g_array_new(FALSE, FALSE, sizeof(RemoteItem));
    g_autoptr(GArray) receives = g_array_new(FALSE, FALSE, sizeof(RemoteItem));
    /* What leaves in a direction arrives from the opposite one, so both lists keep one order. */
    for (int index = 0; index < DIRECTIONS; index++) {
        list_rim(partition, &field->view, direction_at(index), 0, sends);
        list_rim(partition, &field->view, direction_at(DIRECTIONS - 1 - index), 1, receives);
    }
    const GatherScatterOptions options = {
        .world = partition->world,
        .device = field->buffer.device,
        .precision = field->shape.precision,
        .components = field->shape.components,
        .local = local,
        .sends = sends,
        .receives = receives,
    };
    return gather_scatter_create(&options, plan);
}
