#include "lbm3d/lbm/boundary.h"
#include "cut_masks.h"
#include "cuts.h"

#include "lbm3d/grid/halo.h"

static size_t face_numbers(const LatticeOptions *options, int face)
{
    const Box box = lattice_face_box(&options->layout, face);
    if (!(physics_open_faces(&options->physics) & options->layout.outer_faces & 1U << face))
        return 0;
    return (size_t)box_volume(&box) * (size_t)lattice_face_components(&options->physics, face);
}

double boundary_bytes(const LatticeOptions *options)
{
    double bytes =
        options->voxels ? (double)options->voxels->cuts->len * (sizeof(WallCell) + sizeof(int)) : 0;
    bytes += cut_masks_bytes(options);
    for (int face = 0; face < FACES; face++)
        bytes += (double)face_numbers(options, face) * sizeof(double);
    return bytes;
}

static Error *upload_face(const LatticeOptions *options, int face, Boundary *boundary)
{
    const Orientation orientation = options->layout.orientation;
    const size_t count = face_numbers(options, face);
    const size_t components = (size_t)lattice_face_components(&options->physics, face);
    g_autofree double *turned = g_new(double, count);
    for (size_t i = 0; i < count; i += components)
        for (size_t k = 0; k < components; k++)
            turned[i + (components == 3 ? (size_t)orientation.storage_axis[k] : 0)] =
                options->face_values[face][i + k];
    TRY(buffer_upload(options->device, turned, count * sizeof *turned, &boundary->values[face]));
    for (size_t k = 0; k < components; k++)
        boundary->uniform_velocity[orientation_face(&orientation, face)][k] = turned[k];

    const Box box = lattice_face_box(&options->layout, face);
    FaceValues *view = &boundary->args.values[orientation_face(&orientation, face)];
    double *first_own = boundary->values[face].data;
    ptrdiff_t stride = (ptrdiff_t)components;
    for (int axis = 0; axis < 3; stride *= box.cells[axis++])
        if (axis != face / 2) {
            view->stride[orientation.storage_axis[axis]] = stride;
            first_own += stride;
        }
    view->data = first_own;
    return NULL;
}

static Error *upload_wall_cells(const Device *device, Boundary *boundary)
{
    const unsigned count = boundary->cuts->len;
    g_autofree WallCell *cells = g_new(WallCell, count);
    for (unsigned i = 0; i < count; i++) {
        const CutCell *cut = &g_array_index(boundary->cuts, CutCell, i);
        cells[i].cell = (Cell){{cut->cell[0], cut->cell[1], cut->cell[2]}};
        for (int link = 0; link < LINKS; link++)
            cells[i].fraction[link] = cut->body[link] ? cut->fraction[link] : -1;
    }
    TRY(buffer_upload(device, cells, count * sizeof *cells, &boundary->wall_cells));
    boundary->args.wall_cells = boundary->wall_cells.data;
    boundary->args.wall_cell_count = (int)count;
    return NULL;
}

/* With masks, the tuned step is right where every wall is half-way and no other rule applies. */
static bool needs_linkwise_update(const Boundary *boundary, const StepPhysics *stored,
                                  const CutCell *cut)
{
    const Cell cell = {{cut->cell[0], cut->cell[1], cut->cell[2]}};
    if (!boundary->masks.view.data || stored->filtered_bodies ||
        view_faces_of(&boundary->masks.view, cell) & stored->velocity_faces)
        return true;
    for (int link = 0; link < LINKS; link++)
        if (cut->body[link] && cut->fraction[link] != 0.5F)
            return true;
    return false;
}

static Error *list_mended(const Device *device, const StepPhysics *stored, Boundary *boundary)
{
    g_autofree int *linkwise_cells = g_new(int, boundary->cuts->len);
    int count = 0;
    for (int i = 0; i < (int)boundary->cuts->len; i++)
        if (needs_linkwise_update(boundary, stored, &g_array_index(boundary->cuts, CutCell, i)))
            linkwise_cells[count++] = i;
    if (count)
        TRY(buffer_upload(device, linkwise_cells, (size_t)count * sizeof *linkwise_cells,
                          &boundary->linkwise_cells));
    boundary->args.linkwise_cells = boundary->linkwise_cells.data;
    boundary->args.linkwise_count = count;
    return NULL;
}

Error *boundary_create(const LatticeOptions *options, const StepPhysics *stored, Boundary *boundary)
{
    *boundary = (Boundary){.kernels = lattice_kernels(options),
                           .exchanged = halo_faces(&options->layout),
                           .cuts = cuts_for_lattice(options)};
    for (int face = 0; face < FACES; face++)
        if (face_numbers(options, face))
            TRY(upload_face(options, face, boundary));
    TRY(cut_masks_create(options, boundary->cuts, &boundary->masks));
    if (boundary->cuts->len)
        TRY(upload_wall_cells(options->device, boundary));
    return list_mended(options->device, stored, boundary);
}

void boundary_destroy(Boundary *boundary)
{
    g_clear_pointer(&boundary->cuts, g_array_unref);
    buffer_destroy(&boundary->wall_cells);
    buffer_destroy(&boundary->linkwise_cells);
    field_destroy(&boundary->masks);
    for (int face = 0; face < FACES; face++)
        buffer_destroy(&boundary->values[face]);
}

void boundary_take_factors(Boundary *boundary, const Orientation *orientation,
                           const FaceFactors *factors, StepPhysics *stored)
{
    boundary->args.factors.suction = factors->suction;
    for (int user_face = 0; user_face < FACES; user_face++) {
        const int face = orientation_face(orientation, user_face);
        boundary->args.factors.of[face] = factors->of[user_face];
        for (int axis = 0; axis < 3 && stored->uniform_faces & 1U << face; axis++)
            stored->wall_velocity[face][axis] =
                factors->of[user_face] * boundary->uniform_velocity[face][axis];
    }
}

BoundaryArgs boundary_face_args(const Boundary *boundary, const StepArgs *step, int face,
                                int cells[3])
{
    const Box whole = box_whole(step->from.cells), layer = box_face(&whole, face, 1);
    BoundaryArgs args = boundary->args;
    args.step = *step;
    args.face = face;
    for (int axis = 0; axis < 3; axis++) {
        args.step.part.begin[axis] = layer.first[axis];
        cells[axis] = layer.cells[axis];
    }
    return args;
}

/* Each face reaches over the ghosts that are already filled, which fills the edges. */
void boundary_fill_ghosts(const Boundary *boundary, const StepArgs *step, Stream stream)
{
    unsigned filled = boundary->exchanged;
    for (int face = 0; face < FACES; face++) {
        if (!(physics_ghost_faces(&step->physics) & 1U << face))
            continue;
        int cells[3];
        BoundaryArgs args = boundary_face_args(boundary, step, face, cells);
        for (int side = 0; side < FACES; side++)
            if (side / 2 != face / 2 && filled & 1U << side) {
                args.step.part.begin[side / 2] -= side % 2 == 0;
                cells[side / 2]++;
            }
        boundary->kernels->fill_ghosts(cells, &args, stream);
        filled |= 1U << face;
    }
}

/* To the tuned step that is a moving wall, which is right but for its edges with other walls. */
static bool is_uniform_inlet(const StepPhysics *physics, int face)
{
    return physics->uniform_faces & 1U << face &&
           face_sign(face) * physics->wall_velocity[face][face / 2] <= 0;
}

void boundary_mend(const Boundary *boundary, const StepArgs *step, Stream stream)
{
    for (int face = 0; face < FACES; face++)
        if ((step->physics.velocity_faces | step->physics.filtered_faces) & 1U << face) {
            int cells[3];
            BoundaryArgs args = boundary_face_args(boundary, step, face, cells);
            args.edges_only = is_uniform_inlet(&step->physics, face);
            if (!args.edges_only || physics_reflecting_faces(&step->physics) != 1U << face)
                boundary->kernels->gather_step(cells, &args, stream);
        }
    BoundaryArgs args = boundary->args;
    args.step = *step;
    if (args.linkwise_count)
        boundary->kernels->gather_walls(LIST_CELLS(args.linkwise_count), &args, stream);
}
