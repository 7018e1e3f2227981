/* A batch of steps, and what went wrong in it. */
#include "step.h"

enum { MAX_GRAPH_CELLS = 1 << 25 };

typedef struct {
    Lattice *lattice;
    const Steps *steps;
} Queueing;

/* Leaves the two fields in their places, as a replay does. */
static void queue_steps(void *context)
{
    const Queueing *queueing = context;
    for (int index = 0; index < queueing->steps->count; index++)
        step_queue(queueing->lattice, queueing->steps, index);
    if (queueing->steps->count % 2)
        lattice_swap(queueing->lattice);
}

static bool same_factors(const FaceFactors *one, const FaceFactors *other)
{
    bool same = one->suction == other->suction;
    for (int face = 0; face < FACES; face++)
        same &= one->of[face] == other->of[face];
    return same;
}

/* A graph cannot hold MPI's calls, nor arguments that change, as q16's seeds do. */
static bool suits_graph(const Lattice *lattice, const Steps *steps)
{
    const LatticeOptions *options = &lattice->options;
    bool worth = options->device->is_gpu && !lattice->boundary.exchanged &&
                 options->precision != PRECISION_Q16 &&
                 box_volume(&options->layout.patch) <= MAX_GRAPH_CELLS;
    for (int index = 1; index < steps->count; index++)
        worth &= same_factors(&steps->factors[index], steps->factors);
    return worth;
}

static void queue(Lattice *lattice, const Steps *steps)
{
    Queueing queueing = {lattice, steps};
    const Batch batch = {lattice->now.view.data, lattice->next.view.data, steps->count,
                         steps->factors[0]};
    if (suits_graph(lattice, steps))
        graph_cache_queue(&lattice->graphs, &batch, lattice->interior_stream, queue_steps,
                          &queueing);
    else
        queue_steps(&queueing);
    if (steps->count % 2)
        lattice_swap(lattice);
}

/* The box of all ranks, along the storage axes, and where this rank's cells begin in it. */
static Box stored_whole(const Lattice *lattice, int own_first[3])
{
    const Layout *layout = &lattice->options.layout;
    Box whole = layout->whole;
    for (int axis = 0; axis < 3; axis++) {
        whole.cells[lattice->options.layout.orientation.storage_axis[axis]] =
            layout->whole.cells[axis];
        own_first[lattice->options.layout.orientation.storage_axis[axis]] =
            layout->patch.first[axis];
    }
    return whole;
}

/* A rank's code counts its own cells. Counted over the whole box, codes compare between ranks. */
static Error *read_fault(const Lattice *lattice, Fault *fault)
{
    const World *world = lattice->options.layout.world;
    uint64_t code = NO_FAULT;
    TRY(world_agree(world,
                    device_copy(lattice->options.device, &code, lattice->fault.data, sizeof code)));
    Box own = box_whole(lattice->now.view.cells);
    const Box whole = stored_whole(lattice, own.first);
    const uint64_t own_cells = (uint64_t)box_volume(&own), all_cells = (uint64_t)box_volume(&whole);
    int cell[3];
    if (code != NO_FAULT) {
        box_cell(&own, (int64_t)(code % own_cells), cell);
        code = code / own_cells * all_cells + (uint64_t)box_index(&whole, cell);
    }
    world_min_code(world, &code);

    *fault = (Fault){.steps = code == NO_FAULT ? 0 : (int)(code / all_cells) + 1};
    box_cell(&whole, (int64_t)(code % all_cells), cell);
    for (int axis = 0; axis < 3; axis++)
        fault->cell[axis] = cell[lattice->options.layout.orientation.storage_axis[axis]];
    return NULL;
}

Error *lattice_advance(Lattice *lattice, const Steps *steps, Fault *fault)
{
    const Device *device = lattice->options.device;
    stream_follow(device, lattice->interior_stream, NULL);
    queue(lattice, steps);
    stream_follow(device, NULL, lattice->interior_stream);
    return read_fault(lattice, fault);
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
