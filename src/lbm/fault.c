#include "lbm3d/lbm/fault.h"

/* The box of all ranks, along the storage axes, and where this rank's cells begin in it. */
static Box stored_whole(const Lattice *lattice, int patch_first[3])
{
    const Layout *layout = &lattice->options.layout;
    Box whole = layout->whole;
    for (int axis = 0; axis < 3; axis++) {
        whole.cells[layout->orientation.storage_axis[axis]] = layout->whole.cells[axis];
        patch_first[layout->orientation.storage_axis[axis]] = layout->patch.first[axis];
    }
    return whole;
}

/* A rank's fault code counts the cells of its patch. Counted over the whole box, codes compare
 * between ranks. */
Error *lattice_find_fault(const Lattice *lattice, Fault *fault)
{
    const World *world = lattice->options.layout.world;
    uint64_t code = NO_FAULT;
    TRY(world_agree(world,
                    device_copy(lattice->options.device, &code, lattice->fault.data, sizeof code)));
    Box patch = box_whole(lattice->now.view.cells);
    const Box whole = stored_whole(lattice, patch.first);
    const uint64_t patch_cells = (uint64_t)box_volume(&patch),
                   all_cells = (uint64_t)box_volume(&whole);
    int cell[3];
    if (code != NO_FAULT) {
        box_cell(&patch, (int64_t)(code % patch_cells), cell);
        code = code / patch_cells * all_cells + (uint64_t)box_index(&whole, cell);
    }
    world_min_code(world, &code);

    *fault = (Fault){.steps = code == NO_FAULT ? 0 : (int)(code / all_cells) + 1};
    box_cell(&whole, (int64_t)(code % all_cells), cell);
    for (int axis = 0; axis < 3; axis++)
        fault->cell[axis] = cell[lattice->options.layout.orientation.storage_axis[axis]];
    return NULL;
}

Error *lattice_find_overflow(const Lattice *lattice, bool *found)
{
    const World *world = lattice->options.layout.world;
    uint64_t code = NO_FAULT;
    *found = false;
    if (lattice->options.precision != PRECISION_Q16)
        return NULL;
    TRY(world_agree(world, device_copy(lattice->options.device, &code, lattice->quantiser.overflow,
                                       sizeof code)));
    *found = world_any(world, code != NO_FAULT);
    return NULL;
}

Error *lattice_forget_overflow(const Lattice *lattice)
{
    const uint64_t code = NO_FAULT;
    return device_copy(lattice->options.device, lattice->quantiser.overflow, &code, sizeof code);
}
