#include "lbm3d/diagnostics/tractions.h"
#include "lbm3d/simulation/advance.h"

#include <string.h>

enum { TRACTION_BYTES = TRACTION_COMPONENTS * sizeof(double) };

/* One element's values, on their way to or from the root. */
typedef struct {
    int rank, index;
    double of[TRACTION_COMPONENTS];
} TractionParcel;

static const GArray *own_elements(const Block *block)
{
    return block->boundary.stencils.elements;
}

static const World *world_of(const Tractions *tractions)
{
    return plan_world(tractions->simulation->plan);
}

double tractions_bytes(const Plan *plan)
{
    double cuts = 0;
    for (int i = 0; i < plan->block_count; i++)
        cuts += plan->blocks[i]->solids.voxels.cuts->len;
    return 2.0 * TRACTION_BYTES * cuts;
}

static int compare_elements(const void *one, const void *other)
{
    const PlacedElement *a = one, *b = other;
    return a->level != b->level ? a->level - b->level : cell_compare(a->cell, b->cell);
}

int tractions_find_element(const Tractions *tractions, int level, const int cell[3])
{
    const PlacedElement wanted = {.level = level, {cell[0], cell[1], cell[2]}};
    guint index = 0;
    return g_array_binary_search(tractions->elements, &wanted, compare_elements, &index)
               ? (int)index
               : -1;
}

static Error *allocate(Tractions *tractions)
{
    const Device *device = tractions->simulation->plan->lattice.device;
    const size_t bytes = (size_t)MAX(tractions->stencils, 1) * TRACTION_BYTES;
    TRY(buffer_create(device, bytes, &tractions->present));
    return buffer_create(device, bytes, &tractions->means);
}

static void place_elements(const Block *block, guint first_index, GArray *all)
{
    const Layout *layout = &block->lattice.options.layout;
    const Nesting *nesting = plan_nesting(block->plan);
    for (guint i = 0; i < own_elements(block)->len; i++) {
        const WallElement *element = &g_array_index(own_elements(block), WallElement, i);
        PlacedElement placed = {0, (int)(first_index + i), nesting->level, .body = element->body,
                                .area = element->area};
        int cell[3];
        for (int axis = 0; axis < 3; axis++) {
            const int stored = layout->orientation.storage_axis[axis];
            cell[axis] = layout->patch.first[axis] + element->cell.at[stored];
            placed.cell[axis] = nesting->first[axis] + cell[axis];
            placed.normal[axis] = element->normal[stored];
            placed.foot[axis] = -element->distance * element->normal[stored];
        }
        g_array_append_vals(all, &placed, nesting_owns(&layout->options, cell));
    }
}

Error *tractions_create(Simulation *simulation, Tractions *tractions)
{
    *tractions = (Tractions){.simulation = simulation};
    g_autoptr(GArray) own = g_array_new(FALSE, FALSE, sizeof(PlacedElement));
    for (int i = 0; i < simulation->plan->block_count; i++) {
        place_elements(&simulation->blocks[i], tractions->stencils, own);
        tractions->stencils += own_elements(&simulation->blocks[i])->len;
    }
    tractions->elements = world_deliver(world_of(tractions), own);
    g_array_sort(tractions->elements, compare_elements);
    return world_agree(world_of(tractions), allocate(tractions));
}

void tractions_destroy(Tractions *tractions)
{
    g_clear_pointer(&tractions->elements, g_array_unref);
    buffer_destroy(&tractions->present);
    buffer_destroy(&tractions->means);
}

static Error *average(Tractions *tractions, const Buffer *means, int64_t samples)
{
    Simulation *simulation = tractions->simulation;
    TRY(simulation_fill_ghosts(simulation));
    double *next = means->data;
    for (int i = 0; i < simulation->plan->block_count; i++) {
        Block *block = &simulation->blocks[i];
        remote_cells_fetch(&block->boundary.stencils.remote, NULL);
        TractionArgs args = {boundary_args(&block->boundary), .scale = block->plan->units.scale,
                             (int)own_elements(block)->len, next, (double)samples};
        for (int axis = 0; axis < 3; axis++)
            args.storage_axis[axis] = block->lattice.options.layout.orientation.storage_axis[axis];
        if (args.count)
            block->lattice.kernels->boundary.tractions(LIST_CELLS(args.count), &args, NULL);
        next += (ptrdiff_t)args.count * TRACTION_COMPONENTS;
    }
    return NULL;
}

Error *tractions_sample(Tractions *tractions)
{
    return average(tractions, &tractions->means, ++tractions->samples);
}

Error *tractions_gather(Tractions *tractions, bool means, double **values)
{
    const Buffer *source = means ? &tractions->means : &tractions->present;
    const guint count = tractions->stencils;
    if (!means)
        TRY(average(tractions, source, 1));
    g_autofree char *own = g_malloc_n(count + 1, TRACTION_BYTES);
    TRY(world_agree(world_of(tractions), device_copy(source->device, own, source->data,
                                                     (size_t)count * TRACTION_BYTES)));
    g_autoptr(GArray) parcels = g_array_new(FALSE, FALSE, sizeof(TractionParcel));
    for (guint i = 0; i < count; i++) {
        TractionParcel parcel = {0, (int)i, {0}};
        memcpy(parcel.of, own + (size_t)i * TRACTION_BYTES, TRACTION_BYTES);
        g_array_append_val(parcels, parcel);
    }
    g_autoptr(GArray) arrived = world_deliver(world_of(tractions), parcels);
    g_autofree guint *first = g_new0(guint, world_of(tractions)->size);
    for (guint i = arrived->len; i-- > 0;)
        first[g_array_index(arrived, TractionParcel, i).rank] = i;
    *values = g_malloc_n(tractions->elements->len + 1, TRACTION_BYTES);
    for (guint i = 0; i < tractions->elements->len; i++) {
        const PlacedElement *element = &g_array_index(tractions->elements, PlacedElement, i);
        memcpy(
            *values + (size_t)i * TRACTION_COMPONENTS,
            g_array_index(arrived, TractionParcel, first[element->rank] + (guint)element->index).of,
            TRACTION_BYTES);
    }
    return NULL;
}

Error *tractions_scatter(Tractions *tractions, const double *values, int64_t samples)
{
    g_autoptr(GArray) parcels = g_array_new(FALSE, FALSE, sizeof(TractionParcel));
    for (guint i = 0; i < tractions->elements->len; i++) {
        const PlacedElement *element = &g_array_index(tractions->elements, PlacedElement, i);
        TractionParcel parcel = {element->rank, element->index, {0}};
        memcpy(parcel.of, values + (size_t)i * TRACTION_COMPONENTS, TRACTION_BYTES);
        g_array_append_val(parcels, parcel);
    }
    g_autoptr(GArray) arrived = world_deliver(world_of(tractions), parcels);
    g_autofree char *own = g_malloc0_n(tractions->stencils + 1, TRACTION_BYTES);
    for (guint i = 0; i < arrived->len; i++) {
        const TractionParcel *parcel = &g_array_index(arrived, TractionParcel, i);
        memcpy(own + (size_t)parcel->index * TRACTION_BYTES, parcel->of, TRACTION_BYTES);
    }
    tractions->samples = samples;
    return world_agree(world_of(tractions),
                       device_copy(tractions->means.device, tractions->means.data, own,
                                   (size_t)tractions->stencils * TRACTION_BYTES));
}
