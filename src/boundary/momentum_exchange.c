#include "lbm3d/boundary/momentum_exchange.h"

#include <math.h>

double loads_bytes(const LatticeOptions *options)
{
    return (options->voxels ? options->voxels->cuts->len : 0) *
           (sizeof(Contact) + segment_sums_item_bytes(LOAD_COMPONENTS));
}

/* A part of a body that has wrapped through a periodic face acts from where it was before. */
static double position_on(const Scene *scene, const Body *body, int axis, int index)
{
    const double position = domain_centre(&scene->domain, axis, index);
    const double period = domain_side(&scene->domain, axis);
    if (!body->options->wrap || !scene->periodic[axis])
        return position;
    return position + period * round(((body->min[axis] + body->max[axis]) / 2 - position) / period);
}

/* Clears from `cell` the links of the body that cuts `link`, and returns their mask. */
static unsigned take_links(CutCell *cell, int link)
{
    unsigned links = 0;
    for (const uint16_t body = cell->body[link]; link < LINKS; link++)
        if (cell->body[link] == body) {
            links |= 1U << link;
            cell->body[link] = 0;
        }
    return links;
}

Error *loads_create(const Boundary *boundary, const Scene *scene, const double centre[3],
                    Loads *loads)
{
    const Lattice *lattice = boundary->lattice;
    const Layout *layout = &lattice->options.layout;
    g_autoptr(GArray) contacts = g_array_new(FALSE, FALSE, sizeof(Contact));
    g_autoptr(GArray) bodies = g_array_new(FALSE, FALSE, sizeof(int));
    for (unsigned i = 0; i < boundary->cuts->len; i++) {
        CutCell cell = g_array_index(boundary->cuts, CutCell, i);
        const Cell place = layout_user_cell(layout, cell.cell);
        if (!nesting_owns(&layout->options, place.at))
            continue;
        FOR_LINKS (link, cell.opening_links)
            cell.body[link] = 0;
        for (int link = 0; link < LINKS; link++) {
            const int body = cell.body[link] - 1;
            if (body < 0)
                continue;
            Contact contact = {.wall_cell = (int)i, .links = take_links(&cell, link)};
            const SpinOptions *spin = &scene->bodies[body].options->spin;
            for (int axis = 0; axis < 3; axis++) {
                const int index = place.at[axis] + layout->options.nesting.first[axis];
                contact.arm[axis] = (position_on(scene, &scene->bodies[body], axis, index) -
                                     (spin->given ? spin->center : centre)[axis]) /
                                    scene->domain.spacing;
            }
            g_array_append_val(contacts, contact);
            g_array_append_val(bodies, body);
        }
    }
    const Device *device = lattice->options.device;
    *loads = (Loads){.count = (int)contacts->len};
    for (int axis = 0; axis < 3; axis++)
        loads->first_arm[axis] =
            (domain_centre(&scene->domain, axis, layout->patch.first[axis]) - centre[axis]) /
            scene->domain.spacing;
    TRY(buffer_upload_array(device, contacts, &loads->contacts));
    return segment_sums_create(
        &(SegmentOptions){layout->world, device, bodies, scene->count, LOAD_COMPONENTS},
        &loads->sums);
}

void loads_destroy(Loads *loads)
{
    buffer_destroy(&loads->contacts);
    segment_sums_destroy(&loads->sums);
}

Error *loads_on_bodies(Loads *loads, const Boundary *boundary, Load *bodies)
{
    const Lattice *lattice = boundary->lattice;
    LoadArgs args = {boundary_args(boundary), .contacts = loads->contacts.data,
                     .count = loads->count, .loads = loads->sums.items.data};
    for (int axis = 0; axis < 3; axis++) {
        args.storage_axis[axis] = lattice->options.layout.orientation.storage_axis[axis];
        args.first_arm[axis] = loads->first_arm[axis];
    }
    if (loads->count)
        lattice->kernels->boundary.loads(LIST_CELLS(loads->count), &args, NULL);
    TRY(segment_sums_take(&loads->sums, (double *)bodies));
    if (!lattice->options.voxels->is_staircase)
        return NULL;
    Tally unlisted;
    TRY(lattice_finish_reduction(
        lattice,
        lattice->kernels->boundary.staircase_loads(view_launch(&lattice->now.view).at, &args,
                                                   lattice->staging.data),
        &unlisted));
    for (int k = 0; k < LOAD_COMPONENTS; k++)
        bodies->of[k] += unlisted.sum[k];
    return NULL;
}

typedef struct {
    const Boundary *boundary;
    int face;
    int (*kernel)(const int cells[3], const BoundaryArgs *args, Tally *parts);
} FaceReduction;

static int queue_face(const Lattice *lattice, const Box *box, const void *context)
{
    const FaceReduction *reduction = context;
    const Box stored = lattice_stored_box(lattice, box);
    BoundaryArgs args = boundary_args(reduction->boundary);
    args.face = orientation_face(&lattice->options.layout.orientation, reduction->face);
    for (int axis = 0; axis < 3; axis++)
        args.step.part.begin[axis] = stored.first[axis];
    return reduction->kernel(stored.cells, &args, lattice->staging.data);
}

/* Collective. Takes one of the BoundaryKernels' reductions over a face. A block owns no cell of an
 * interface. */
static Error *reduce_face(const Boundary *boundary, int face,
                          int (*kernel)(const int[3], const BoundaryArgs *, Tally *), Tally *totals)
{
    const Box layer = box_face(&boundary->lattice->options.layout.whole, face, 1);
    return lattice_reduce_owned(boundary->lattice, &layer, queue_face,
                                &(FaceReduction){boundary, face, kernel}, totals);
}

Error *loads_exact_flow(const Boundary *boundary, int face, ExactFlow *flow)
{
    Tally tally;
    TRY(reduce_face(boundary, face, boundary->lattice->kernels->boundary.exact_flow, &tally));
    *flow =
        (ExactFlow){tally.sum[OUTFLOW_COARSE] + tally.sum[OUTFLOW_FINE], tally.sum[INFLOW_SQUARES]};
    return NULL;
}

Error *loads_on_face(const Boundary *boundary, int face, Tally *totals)
{
    const Lattice *lattice = boundary->lattice;
    TRY(reduce_face(boundary, face, lattice->kernels->boundary.face_totals, totals));
    const Tally stored = *totals;
    for (int axis = 0; axis < 3; axis++)
        totals->sum[FACE_FORCE + axis] =
            stored.sum[FACE_FORCE + lattice->options.layout.orientation.storage_axis[axis]];
    return NULL;
}
