/* A cell and its surroundings: the patch's faces beside it, and the bodies that cut its links. */
#pragma once

#include "kernels/boundary/arguments.h"
#include "kernels/lbm/state.h"

typedef struct {
    const BoundaryArgs *args;
    Cell cell;
    ptrdiff_t place;        /* of the cell in the lattice */
    unsigned faces;         /* mask of the patch's faces that the cell touches */
    unsigned cut_links;     /* of a WallCell; zero for any other cell */
    const float *fraction;  /* of a WallCell; NULL for any other cell */
    int opening_cell;       /* as in WallCell */
    const LinkPoses *poses; /* NULL unless one of its links meets a wall that spins */
} Site;

/* The site of a cell, without regard to any body. */
KERNEL_INLINE Site site_at(const BoundaryArgs *args, Cell cell)
{
    const FieldView *from = &args->step.from;
    const Site site = {args, cell, view_place(from, cell), view_faces_of(from, cell), 0, NULL,
                       0,    NULL};
    return site;
}

/* The site of the wall cell with this index. */
KERNEL_INLINE Site site_of_wall_cell(const BoundaryArgs *args, int index)
{
    const WallCell *wall = &args->wall_cells[index];
    Site site = site_at(args, wall->cell);
    site.cut_links = wall->cut_links;
    site.fraction = wall->fraction;
    site.opening_cell = wall->opening_cell;
    site.poses = args->link_poses && args->link_poses[index].any ? &args->link_poses[index] : NULL;
    return site;
}

/* The site of a cell that is no wall cell. A staircase's walls are only in the cut masks. */
KERNEL_INLINE Site site_in_staircase(const BoundaryArgs *args, Cell cell)
{
    static const float half_way[LINKS] = {0.5F, 0.5F, 0.5F, 0.5F, 0.5F, 0.5F, 0.5F, 0.5F, 0.5F,
                                          0.5F, 0.5F, 0.5F, 0.5F, 0.5F, 0.5F, 0.5F, 0.5F, 0.5F};
    const FieldView *masks = &args->step.cuts;
    const uint32_t mask =
        masks->data ? ((const uint32_t *)masks->data)[view_offset(masks, cell)] : 0;
    Site site = site_at(args, cell);
    site.cut_links = mask & CUT_SOLID ? 0 : mask;
    site.fraction = site.cut_links ? half_way : NULL;
    return site;
}

/* The site of any cell, which is searched for among the wall cells by bisection. */
KERNEL_INLINE Site site_find(const BoundaryArgs *args, Cell cell)
{
    const int64_t cell_index = view_index(&args->step.from, cell);
    for (int low = 0, high = args->wall_cell_count; low < high;) {
        const int middle = low + (high - low) / 2;
        const int64_t found = view_index(&args->step.from, args->wall_cells[middle].cell);
        if (found == cell_index)
            return site_of_wall_cell(args, middle);
        low = found < cell_index ? middle + 1 : low;
        high = found < cell_index ? high : middle;
    }
    return site_in_staircase(args, cell);
}

/* Whether a body cuts a link of the site. */
KERNEL_INLINE bool site_is_cut(const Site *site, int link)
{
    return site->cut_links & 1U << link;
}

/* The OpeningCell of a site that has one. */
KERNEL_INLINE const OpeningCell *site_opening(const Site *site)
{
    return &site->args->opening_cells[site->opening_cell - 1];
}

/* The mask of the cut links that pass through an opening. */
KERNEL_INLINE unsigned site_opening_links(const Site *site)
{
    return site->opening_cell ? site_opening(site)->links : 0;
}

/* The mask of the cut links that meet a wall. */
KERNEL_INLINE unsigned site_wall_links(const Site *site)
{
    return site->cut_links & ~site_opening_links(site);
}

/* The faces in the mask `faces` that a link passes through: none, one, or the two of an edge. */
KERNEL_INLINE unsigned site_meets(const Site *site, int link, unsigned faces)
{
    return site->faces & faces ? site->faces & faces & link_faces(link) : 0;
}

/* The mask of the walls and velocity faces that a link passes through. */
KERNEL_INLINE unsigned site_reflectors(const Site *site, int link)
{
    return site_meets(site, link, physics_reflecting_faces(&site->args->step.physics));
}

/* The mask of a site's links that pass through any face in the mask `faces`. */
KERNEL_INLINE unsigned site_links_through(const Site *site, unsigned faces)
{
    return site->faces & faces ? faces_links(site->faces & faces) : 0;
}

/* The mask of the links with a fluid cell or a ghost cell at their far ends. */
KERNEL_INLINE unsigned site_open_links(const Site *site)
{
    const unsigned reflectors = physics_reflecting_faces(&site->args->step.physics);
    return ALL_LINKS & ~(site->cut_links | site_links_through(site, reflectors));
}

/* Gives a link's velocity c as a vector. */
KERNEL_INLINE void link_vector(int link, real c[3])
{
    UNROLL
    for (int axis = 0; axis < 3; axis++)
        c[axis] = REAL(link_velocity(link, axis));
}

/* The place of the cell, or ghost cell, at a link's far end; of the site for REST. */
KERNEL_INLINE ptrdiff_t site_place(const Site *site, int link)
{
    ptrdiff_t place = site->place;
    UNROLL
    for (int face = 0; face < FACES; face++)
        place +=
            face_links(face) & 1U << link ? view_step(&site->args->step.from, site->cell, face) : 0;
    return place;
}

/* The stored words of the cell at site_place(site, link). Most sites need no wrapping. */
KERNEL_INLINE const Word *site_neighbour(const Site *site, int link)
{
    const FieldView *from = &site->args->step.from;
    const ptrdiff_t place = link != REST && site->faces & view_wrapped_faces(from)
                                ? site_place(site, link)
                                : site->place + link_velocity(link, 0) +
                                      link_velocity(link, 1) * from->stride[1] +
                                      link_velocity(link, 2) * from->stride[2];
    return (const Word *)from->data + view_locate(from, place);
}

/* Gives site_neighbour for each link in the mask `links`, and the site's own words for the others.
 * It has no branch between the links, so that a GPU has the loads of several under way at once. */
KERNEL_INLINE void site_neighbours(const Site *site, unsigned links, const Word *cells[POPULATIONS])
{
    const FieldView *from = &site->args->step.from;
    ptrdiff_t offsets[POPULATIONS];
    UNROLL
    for (int link = 0; link < POPULATIONS; link++) {
        const ptrdiff_t place = site_place(site, link);
        offsets[link] = links & 1U << link ? place : site->place;
    }
    if (view_is_sparse(from)) {
        UNROLL
        for (int link = 0; link < POPULATIONS; link++)
            offsets[link] = view_locate(from, offsets[link]);
    }
    UNROLL
    for (int link = 0; link < POPULATIONS; link++)
        cells[link] = (const Word *)from->data + offsets[link];
}

/* Loads the state of the cell at a link's far end; of the site for REST. */
KERNEL_INLINE void site_state(const Site *site, int link, real state[STATE_NUMBERS])
{
    const StepArgs *step = &site->args->step;
    state_load(&step->quantiser, site_neighbour(site, link), step->from.component_stride, state);
}

/* Loads the moments of the cell at a link's far end; of the site for REST. */
KERNEL_INLINE void site_moments(const Site *site, int link, real moments[MOMENTS])
{
    real state[STATE_NUMBERS];
    site_state(site, link, state);
    state_moments(state, moments);
}

/* Gives the stored velocity at a link's far end; of the site for REST. */
KERNEL_INLINE void site_velocity(const Site *site, int link, real velocity[3])
{
    real moments[MOMENTS];
    site_moments(site, link, moments);
    UNROLL
    for (int axis = 0; axis < 3; axis++)
        velocity[axis] = moments[M_X + axis];
}

/* One component of a face's value beside a cell, before any factor. */
KERNEL_INLINE double face_value(const FaceValues *values, Cell cell, int component)
{
    return ((const double *)values->data)[view_place(values, cell) + component];
}

/* One component of the velocity of a wall or a velocity face beside a cell, in cells a step. */
KERNEL_INLINE double face_velocity(const BoundaryArgs *args, int face, Cell cell, int axis)
{
    if (args->step.physics.velocity_faces & 1U << face)
        return args->factors.of[face] * face_value(&args->values[face], cell, axis);
    const double root = args->step.physics.tapered_faces & 1U << face
                            ? face_value(&args->values[face], cell, 0)
                            : 1;
    return root * root * args->step.physics.wall_velocity[face][axis];
}

/* The cell at a link's far end, or the site's for REST, not wrapped round a periodic axis. */
KERNEL_INLINE Cell site_cell_at(const Site *site, int link)
{
    Cell cell = site->cell;
    UNROLL
    for (int axis = 0; axis < 3; axis++)
        cell.at[axis] += link_velocity(link, axis);
    return cell;
}

/* One component of a face's velocity beside site_cell_at(site, link). */
KERNEL_INLINE double site_face_velocity(const Site *site, int link, int face, int component)
{
    return face_velocity(site->args, face, site_cell_at(site, link), component);
}

/* The cell at `place` in a launch over `part`. */
KERNEL_INLINE Cell range_cell(const CellRange *part, Cell place)
{
    UNROLL
    for (int axis = 0; axis < 3; axis++)
        place.at[axis] += part->begin[axis];
    return place;
}
