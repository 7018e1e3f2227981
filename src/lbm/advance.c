/* Stepping a lattice, with the exchange of its halo hidden behind the interior's update. */
#include "lbm3d/base/hash.h"
#include "lbm3d/lbm/lattice.h"

enum { MAX_REPLAYED_CELLS = 1 << 25 };

StepArgs lattice_step_args(const Lattice *lattice)
{
    const int *cells = lattice->now.view.cells;
    return (StepArgs){
        .from = lattice->now.view,
        .to = lattice->next.view.data,
        .physics = lattice->stored_physics,
        .cuts = lattice->boundary.masks.view,
        .part = {.end = {cells[0], cells[1], cells[2]}},
        .depth = lattice->tiling.depth,
        .fault = lattice->fault.data,
        .coding = lattice->coding,
    };
}

BoundaryArgs lattice_boundary_args(const Lattice *lattice)
{
    BoundaryArgs args = lattice->boundary.args;
    args.step = lattice_step_args(lattice);
    return args;
}

void lattice_swap(Lattice *lattice)
{
    const Field written = lattice->next;
    lattice->next = lattice->now;
    lattice->now = written;
}

static void take_factors(Lattice *lattice, const FaceFactors *factors)
{
    boundary_take_factors(&lattice->boundary, &lattice->orientation, factors,
                          &lattice->stored_physics);
}

void lattice_prepare(Lattice *lattice, const FaceFactors *factors)
{
    const StepArgs args = lattice_step_args(lattice);
    take_factors(lattice, factors);
    halo_run(&lattice->halo, &lattice->now);
    boundary_fill_ghosts(&lattice->boundary, &args, NULL);
}

static void update(const Lattice *lattice, StepArgs args, const Part *part, Stream stream)
{
    for (int axis = 0; axis < 3; axis++)
        if (part->begin[axis] >= part->end[axis])
            return;
    args.part = *part;
    lattice->tiling.kernel->launch(&args, stream);
}

/* The ghosts of a face are made from the halo at its rim, so such a face waits in a slab too. The
 * interior's stream ends up behind all of the work. */
static void update_with_halo(Lattice *lattice, const StepArgs *args)
{
    const Device *device = lattice->options.device;
    const Shell shell =
        tiling_shell(&lattice->tiling, args->from.cells,
                     lattice->boundary.exchanged | physics_ghost_faces(&args->physics));
    const Items now = field_items(&lattice->now);
    GatherScatter *halo = lattice_step_halo(lattice);
    stream_follow(device, lattice->halo_stream, lattice->interior_stream);
    gather_scatter_begin(halo, now, now, lattice->halo_stream);
    update(lattice, *args, &shell.interior, lattice->interior_stream);
    gather_scatter_end(halo, now, lattice->halo_stream);
    boundary_fill_ghosts(&lattice->boundary, args, lattice->halo_stream);
    for (int face = 0; face < FACES; face++)
        update(lattice, *args, &shell.slabs[face], lattice->halo_stream);
    stream_follow(device, lattice->interior_stream, lattice->halo_stream);
}

/* Of the cell (0, 0, 0) of the whole box, for one of a step's passes: each face's sponge, or FACES
 * for the collision. */
static uint32_t pass_seed(int64_t step, int pass)
{
    return (uint32_t)hash_pair((uint64_t)step, (uint64_t)pass);
}

uint32_t lattice_step_seed(const Lattice *lattice, int64_t before)
{
    return field_seed(&lattice->now, pass_seed(before, FACES));
}

static void step(Lattice *lattice, const Steps *steps, int index)
{
    Stream stream = lattice->interior_stream;
    take_factors(lattice, &steps->factors[index]);
    StepArgs args = lattice_step_args(lattice);
    args.fault_base = (uint64_t)index * (uint64_t)box_volume(&lattice->options.partition.own);
    args.seed = lattice_step_seed(lattice, steps->first + index);
    if (lattice->boundary.exchanged) {
        update_with_halo(lattice, &args);
    } else {
        boundary_fill_ghosts(&lattice->boundary, &args, stream);
        update(lattice, args, &args.part, stream);
    }
    boundary_mend(&lattice->boundary, &args, stream);
    for (int face = 0; face < FACES; face++)
        sponge_apply(&lattice->sponges[face], &lattice->next, &lattice->coding,
                     pass_seed(steps->first + index, face), stream);
    lattice_swap(lattice);
}

typedef struct {
    Lattice *lattice;
    const Steps *steps;
} Queueing;

/* Leaves the two fields in their places, as a replay does. */
static void queue_steps(void *context)
{
    const Queueing *queueing = context;
    for (int index = 0; index < queueing->steps->count; index++)
        step(queueing->lattice, queueing->steps, index);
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
static bool is_worth_replaying(const Lattice *lattice, const Steps *steps)
{
    const LatticeOptions *options = &lattice->options;
    bool worth = options->device->is_gpu && !lattice->boundary.exchanged &&
                 options->precision != PRECISION_Q16 &&
                 box_volume(&options->partition.own) <= MAX_REPLAYED_CELLS;
    for (int index = 1; index < steps->count; index++)
        worth &= same_factors(&steps->factors[index], steps->factors);
    return worth;
}

static void queue(Lattice *lattice, const Steps *steps)
{
    Queueing queueing = {lattice, steps};
    const Batch batch = {lattice->now.view.data, lattice->next.view.data, steps->count,
                         steps->factors[0]};
    if (is_worth_replaying(lattice, steps))
        replay_queue(&lattice->replay, &batch, lattice->interior_stream, queue_steps, &queueing);
    else
        queue_steps(&queueing);
    if (steps->count % 2)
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
    const World *world = lattice->options.partition.world;
    uint64_t code = NO_FAULT;
    *found = false;
    if (lattice->options.precision != PRECISION_Q16)
        return NULL;
    TRY(world_agree(
        world, device_copy(lattice->options.device, &code, lattice->coding.overflow, sizeof code)));
    *found = world_any(world, code != NO_FAULT);
    return NULL;
}
