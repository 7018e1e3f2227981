#include "cut_links.h"

#include "lbm3d/base/vector.h"
#include "lbm3d/grid/orientation.h"

static unsigned closed_faces_at(const LatticeOptions *options, const int cell[3])
{
    const Layout *layout = &options->layout;
    unsigned faces = 0;
    for (int axis = 0; axis < 3; axis++)
        if (!layout->options.periodic[axis])
            faces |=
                (unsigned)((cell[axis] == 0) | (cell[axis] == layout->whole.cells[axis] - 1) << 1)
                << 2 * axis;
    return faces;
}

/* Which body cuts one link, and where. */
typedef struct {
    uint16_t body;
    float fraction;
} Cut;

static Cut cut_of(const CutCell *cell, int link)
{
    return (Cut){cell->body[link], cell->fraction[link]};
}

/* The cut of a link that passes through the faces in `met`. An open or driven face is open in every
 * fluid cell, and behind it a body goes straight on. A link that a slip face turns towards a body
 * meets it. Where a sliding wall meets a body, the edge rests. */
static Cut cut_through_faces(const StepPhysics *physics, const CutCell *cell, int link,
                             unsigned met)
{
    const unsigned open = met & physics_open_faces(physics);
    const unsigned others = link_faces(link) & ~(open ? open : met),
                   walls = met & physics->wall_faces;
    const Cut whole = {0}, own = cut_of(cell, link);
    const Cut beside = others ? cut_of(cell, face_link(first_face(others))) : whole;
    if (open || (!walls && met & physics->driven_faces))
        return beside;
    if (!walls)
        return own.body ? own : (Cut){beside.body, MAX(beside.fraction, 0.5F)};
    if (walls != 1U << first_face(walls) ||
        vector_length(physics->wall_velocity[first_face(walls)]) == 0)
        return own;
    const Cut covering = cut_of(cell, face_link(first_face(walls)));
    if (!covering.body && !beside.body)
        return whole;
    return own.body ? own : (Cut){covering.body ? covering.body : beside.body, 0.5F};
}

static int compare_cells(const void *one, const void *other)
{
    const int *a = ((const CutCell *)one)->cell, *b = ((const CutCell *)other)->cell;
    return a[2] != b[2] ? a[2] - b[2] : a[1] != b[1] ? a[1] - b[1] : a[0] - b[0];
}

GArray *cuts_for_lattice(const LatticeOptions *options)
{
    const Orientation orientation = options->layout.orientation;
    const unsigned count = options->voxels ? options->voxels->cuts->len : 0;
    GArray *cuts = g_array_sized_new(FALSE, FALSE, sizeof(CutCell), count);
    int stored_link[LINKS];
    for (int link = 0; link < LINKS; link++)
        stored_link[link] = orientation_link(&orientation, link);
    for (unsigned i = 0; i < count; i++) {
        const CutCell *cell = &g_array_index(options->voxels->cuts, CutCell, i);
        const unsigned faces = closed_faces_at(options, cell->cell);
        CutCell turned;
        for (int axis = 0; axis < 3; axis++)
            turned.cell[orientation.storage_axis[axis]] =
                cell->cell[axis] - options->layout.patch.first[axis];
        for (int link = 0; link < LINKS; link++) {
            const unsigned met = faces & link_faces(link);
            const Cut cut =
                met ? cut_through_faces(&options->physics, cell, link, met) : cut_of(cell, link);
            turned.body[stored_link[link]] = cut.body;
            turned.fraction[stored_link[link]] = cut.fraction;
        }
        g_array_append_val(cuts, turned);
    }
    g_array_sort(cuts, compare_cells);
    return cuts;
}
