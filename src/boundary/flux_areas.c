#include "flux_areas.h"
#include "wall_foot.h"

#include "lbm3d/lbm/duct_walls.h"

#include <math.h>

/* The sine of the 8 degrees of wall_follows_lattice. */
static const double LEAST_SLOPE = 0.14;

static double approach_of(int link, const float normal[3])
{
    double along = 0;
    for (int axis = 0; axis < 3; axis++)
        along += link_velocity(link, axis) * (double)normal[axis];
    return along;
}

/* A whole link carries 3 w (c.t)^2 of a cell's flow along the tangent t. This is the mean over the
 * tangents of a wall, from the link's part along the wall's normal. */
static double link_share(int link, double approach)
{
    return 1.5 * link_weight(link) * ((link < XP_YP ? 1 : 2) - approach * approach);
}

MissedVolume flux_areas_missed(const Scene *scene, const CutCell *cut, const LinkNormals *normals)
{
    const unsigned links = cut_cell_duct_walls(scene, cut);
    const double overhang = cut_cell_overhang(cut, normals->of, links);
    double missed = overhang;
    FOR_LINKS (link, links)
        missed += link_share(link, approach_of(link, normals->of[link]));
    return (MissedVolume){(float)missed, (float)overhang};
}

/* The volume that a cell's links miss, beside bodies and the box's walls. */
static double missed_at(const Vicinity *around, Cell cell)
{
    const LatticeOptions *options = &around->lattice->options;
    const unsigned faces = orientation_faces(&options->layout.orientation, options->duct_faces);
    const CellWalls walls = vicinity_walls(around, cell);
    Cell lowest, highest;
    vicinity_reach(around, cell, &lowest, &highest);
    double missed = walls.missed.whole;
    for (int face = 0; face < FACES; face++)
        if (faces & 1U << face && (face % 2 ? highest : lowest).at[face / 2] == 0)
            FOR_LINKS (link, face_links(face) & ~walls.cut_links)
                missed += link_share(link, 1);
    return missed;
}

/* Where an axial link leads the flow along a wall. It goes on beyond the block's computed cells
 * through an opening, a face or an interface. */
typedef enum { LEADS_NOWHERE, LEADS_ALONG, LEADS_BEYOND } Lead;

static Lead lead_of(const Vicinity *around, Cell cell, int link)
{
    const CellWalls walls = vicinity_walls(around, cell);
    if (walls.cut_links & 1U << link)
        return walls.opening_links & 1U << link ? LEADS_BEYOND : LEADS_NOWHERE;
    const Cell offset = cell_after_link((Cell){{0}}, link);
    Cell lowest, highest;
    vicinity_reach(around, cell, &lowest, &highest);
    if (!offset_is_within(offset, lowest, highest) || vicinity_hide(around, cell, offset))
        return LEADS_BEYOND;
    return missed_at(around, cell_after_link(cell, link)) != 0 ? LEADS_ALONG : LEADS_NOWHERE;
}

void flux_areas_want(Vicinity *around, Cell cell)
{
    Cell lowest, highest;
    vicinity_reach(around, cell, &lowest, &highest);
    FOR_LINKS (link, AXIAL_LINKS)
        for (Cell offset = cell_after_link((Cell){{0}}, link);
             offset_is_within(offset, lowest, highest) && abs(offset.at[link / 2]) <= 2;
             offset = cell_after_link(offset, link))
            vicinity_want(around, cell, offset);
}

/* The mean area of the links along an axis on a plane wall. A link c is cut c.n times for each area
 * of the wall. The wall's cells lie in a layer as thick as the largest c.n, so it holds that many
 * links along the axis, less the normal's part along it. */
static double mean_area(const float normal[3], int axis)
{
    double missed = 0, thickness = 0;
    for (int link = 0; link < LINKS; link++) {
        const double along = fmax(approach_of(link, normal), 0);
        missed += along * link_share(link, along);
        thickness = fmax(thickness, along);
    }
    return missed / (thickness - fabsf(normal[axis]));
}

/* A cell's own estimate of the area of an axial link: its missed volume, which is doubled if the
 * opposite link leads nowhere, so that the areas add up. Across close steps it is the mean area,
 * since areas that jump from cell to cell would change the friction. */
static double estimate_area(const Vicinity *around, Cell cell, int link)
{
    const CellWalls walls = vicinity_walls(around, cell);
    if (walls.missed.whole != 0 && fabsf(walls.normal[link / 2]) > LEAST_SLOPE &&
        !wall_follows_lattice(walls.normal))
        return mean_area(walls.normal, link / 2);
    const bool is_alone = lead_of(around, cell, link_opposite(link)) == LEADS_NOWHERE;
    return missed_at(around, cell) * (is_alone ? 2 : 1);
}

/* The area of a link that leads beyond the computed cells; zero but at an inlet or an outlet. */
static float end_area(const Vicinity *around, Cell cell, int link)
{
    const Lattice *lattice = around->lattice;
    const Layout *layout = &lattice->options.layout;
    if (vicinity_walls(around, cell).opening_links & 1U << link)
        return (float)missed_at(around, cell);
    const bool is_open = link_faces(link) & view_faces_of(&lattice->now.view, cell) &
                         physics_open_faces(&lattice->stored_physics);
    return is_open ? duct_end_area(&lattice->options, layout_user_cell(layout, cell.at).at,
                                   orientation_user_axis(&layout->orientation, link / 2))
                   : 0;
}

/* The overhang of a link that leads along a wall. Only the cells with a wall behind a face have
 * one, and the scalars' step treats no others apart. Over a staircase's steps the overhangs cancel.
 */
static float link_overhang(const Vicinity *around, Cell cell, int link)
{
    const CellWalls own = vicinity_walls(around, cell),
                    other = vicinity_walls(around, cell_after_link(cell, link));
    const bool are_walled = own.cut_links & ~own.opening_links & AXIAL_LINKS &&
                            other.cut_links & ~other.opening_links & AXIAL_LINKS;
    return are_walled ? (own.missed.overhang + other.missed.overhang) / 2 : 0;
}

WallFluxAreas flux_areas_at(const Vicinity *around, Cell cell)
{
    WallFluxAreas areas = {0};
    const bool misses = missed_at(around, cell) != 0;
    FOR_LINKS (link, AXIAL_LINKS) {
        const Lead lead = lead_of(around, cell, link);
        if (lead == LEADS_BEYOND)
            areas.of[link] = end_area(around, cell, link);
        if (lead != LEADS_ALONG || !misses)
            continue;
        const double far = estimate_area(around, cell_after_link(cell, link), link_opposite(link));
        areas.of[link] = (float)((estimate_area(around, cell, link) + far) / 2);
        areas.overhang[link] = link_overhang(around, cell, link);
    }
    return areas;
}
