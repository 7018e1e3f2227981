/* One step of a lattice, with the exchange of its halo hidden behind the interior's update. */
#include "step.h"

#include "lbm3d/base/hash.h"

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
        .quantiser = lattice->quantiser,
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
    boundary_take_factors(&lattice->boundary, &lattice->options.layout.orientation, factors,
                          &lattice->stored_physics);
}

void lattice_fill_ghosts(Lattice *lattice, const FaceFactors *factors)
{
    const StepArgs args = lattice_step_args(lattice);
    take_factors(lattice, factors);
    halo_run(&lattice->halo, &lattice->now);
    boundary_fill_ghosts(&lattice->boundary, &args, NULL);
}

static void update(const Lattice *lattice, StepArgs args, const CellRange *part, Stream stream)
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
    const BulkRegions regions =
        tiling_regions(&lattice->tiling, args->from.cells,
                       lattice->boundary.exchanged | physics_ghost_faces(&args->physics));
    const Items now = field_items(&lattice->now);
    GatherScatter *halo = lattice_step_halo(lattice);
    stream_follow(device, lattice->halo_stream, lattice->interior_stream);
    gather_scatter_begin(halo, now, now, lattice->halo_stream);
    update(lattice, *args, &regions.interior, lattice->interior_stream);
    gather_scatter_end(halo, now, lattice->halo_stream);
    boundary_fill_ghosts(&lattice->boundary, args, lattice->halo_stream);
    for (int face = 0; face < FACES; face++)
        update(lattice, *args, &regions.slabs[face], lattice->halo_stream);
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

void step_queue(Lattice *lattice, const Steps *steps, int index)
{
    Stream stream = lattice->interior_stream;
    take_factors(lattice, &steps->factors[index]);
    StepArgs args = lattice_step_args(lattice);
    args.fault_base = (uint64_t)index * (uint64_t)box_volume(&lattice->options.layout.patch);
    args.seed = lattice_step_seed(lattice, steps->first + index);
    if (lattice->boundary.exchanged) {
        update_with_halo(lattice, &args);
    } else {
        boundary_fill_ghosts(&lattice->boundary, &args, stream);
        update(lattice, args, &args.part, stream);
    }
    boundary_mend(&lattice->boundary, &args, stream);
    for (int face = 0; face < FACES; face++)
        sponge_apply(&lattice->sponges[face], &lattice->next, &lattice->quantiser,
                     pass_seed(steps->first + index, face), stream);
    lattice_swap(lattice);
}
