/* Stepping a lattice, with the exchange of its halo hidden behind the interior's update. */
#include "lbm3d/lbm/lattice.h"

StepArgs lattice_step_args(const Lattice *lattice)
{
    const int *cells = lattice->now.view.cells;
    return (StepArgs){
        .from = lattice->now.view,
        .to = lattice->next.view.data,
        .physics = lattice->stored_physics,
        .part = {.end = {cells[0], cells[1], cells[2]}},
        .depth = lattice->tiling.depth,
        .fault = lattice->fault.data,
    };
}

void lattice_swap(Lattice *lattice)
{
    const Field written = lattice->next;
    lattice->next = lattice->now;
    lattice->now = written;
}

static void march(const Lattice *lattice, const Part *part, uint64_t fault_base, Stream stream)
{
    for (int axis = 0; axis < 3; axis++)
        if (part->begin[axis] >= part->end[axis])
            return;
    StepArgs args = lattice_step_args(lattice);
    args.part = *part;
    args.fault_base = fault_base;
    lattice->tiling.kernel->launch(&args, stream);
}

static void step(Lattice *lattice, const Shell *shell, uint64_t fault_base)
{
    const Device *device = lattice->options.device;
    const Items now = {lattice->now.view.data, lattice->now.view.component_stride};
    stream_follow(device, lattice->halo_stream, lattice->interior_stream);
    stream_follow(device, lattice->interior_stream, lattice->halo_stream);
    gather_scatter_begin(&lattice->halo, now, now, lattice->halo_stream);
    march(lattice, &shell->interior, fault_base, lattice->interior_stream);
    gather_scatter_end(&lattice->halo, now, lattice->halo_stream);
    for (int face = 0; face < FACES; face++)
        march(lattice, &shell->slabs[face], fault_base, lattice->halo_stream);
    lattice_swap(lattice);
}

/* The box of all ranks, along the storage axes, and where this rank's cells begin in it. */
static Box stored_whole(const Lattice *lattice, int own_first[3])
{
    const Partition *partition = &lattice->options.partition;
    Box whole = partition->whole;
    for (int axis = 0; axis < 3; axis++) {
        whole.cells[lattice->orientation.storage_axis[axis]] = partition->whole.cells[axis];
        own_first[lattice->orientation.storage_axis[axis]] = partition->own.first[axis];
    }
    return whole;
}

/* A rank's code counts its own cells. Counted over the whole box, codes compare between ranks. */
static Error *read_fault(const Lattice *lattice, Fault *fault)
{
    const World *world = lattice->options.partition.world;
    uint64_t code = NO_FAULT;
    TRY(world_agree(world,
                    device_copy(lattice->options.device, &code, lattice->fault.data, sizeof code)));
    Box own = box_whole(lattice->now.view.cells);
    const Box whole = stored_whole(lattice, own.first);
    const uint64_t own_cells = (uint64_t)box_volume(&own), all_cells = (uint64_t)box_volume(&whole);
    int cell[3];
    if (code != NO_FAULT) {
        box_cell(&own, (int64_t)(code % own_cells), cell);
        code = code / own_cells * all_cells + (uint64_t)box_rank(&whole, cell);
    }
    world_min_code(world, &code);

    *fault = (Fault){.steps = code == NO_FAULT ? 0 : (int)(code / all_cells) + 1};
    box_cell(&whole, (int64_t)(code % all_cells), cell);
    for (int axis = 0; axis < 3; axis++)
        fault->cell[axis] = cell[lattice->orientation.storage_axis[axis]];
    return NULL;
}

Error *lattice_advance(Lattice *lattice, int steps, Fault *fault)
{
    const Device *device = lattice->options.device;
    const Partition *partition = &lattice->options.partition;
    const unsigned exchanged = halo_faces(partition);
    const Shell shell = tiling_shell(&lattice->tiling, lattice->now.view.cells, exchanged);
    stream_follow(device, lattice->interior_stream, NULL);
    for (int count = 0; count < steps; count++) {
        const uint64_t fault_base = (uint64_t)count * (uint64_t)box_volume(&partition->own);
        if (exchanged) {
            step(lattice, &shell, fault_base);
        } else {
            march(lattice, &shell.interior, fault_base, lattice->interior_stream);
            lattice_swap(lattice);
        }
    }
    stream_follow(device, NULL, lattice->interior_stream);
    stream_follow(device, NULL, lattice->halo_stream);
    return read_fault(lattice, fault);
}
