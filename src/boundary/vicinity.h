/* The cells round a patch's wall cells, on any rank, and their walls. Cells are along the storage
 * axes and count from the patch's first, so they may lie outside the patch. */
#pragma once

#include "lbm3d/boundary/wall_element.h"
#include "lbm3d/lbm/remote_cells.h"

/* What one rank tells another of a cell. */
typedef struct {
    int rank;
    unsigned cut_links, opening_links;
    float normal[3]; /* of the nearest wall, with the wall model; zeros if no link is cut */
    MissedVolume missed;
} CellWalls;

typedef struct {
    const Lattice *lattice;
    GArray *cuts, *elements; /* the boundary's, and its stencil set's or NULL */
    GArray *wanted;          /* of Cell: those of other ranks, in the whole box */
    GArray *requests;        /* see remote_cells_request */
    GArray *walls;           /* of CellWalls, for each wanted cell */
} Vicinity;

/* The cell to which a link leads. */
static inline Cell cell_after_link(Cell cell, int link)
{
    for (int axis = 0; axis < 3; axis++)
        cell.at[axis] += link_velocity(link, axis);
    return cell;
}

/* Starts with no cell of another rank. The caller clears the result. */
Vicinity vicinity_new(const Lattice *lattice, GArray *cuts, GArray *elements);

/* Frees the arrays of a vicinity. */
void vicinity_clear(Vicinity *around);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Vicinity, vicinity_clear)

/* Gives the least and the greatest offset from a cell that stay within the box or wrap round it. */
void vicinity_reach(const Vicinity *around, Cell cell, Cell *lowest, Cell *highest);

/* Whether an offset lies within such a reach. */
static inline bool offset_is_within(Cell offset, Cell lowest, Cell highest)
{
    bool within = true;
    for (int axis = 0; axis < 3; axis++)
        within &= offset.at[axis] >= lowest.at[axis] && offset.at[axis] <= highest.at[axis];
    return within;
}

/* Notes the cells of other ranks on the way from a cell to an offset within its reach. */
void vicinity_want(Vicinity *around, Cell cell, Cell offset);

/* Collective. Asks the other ranks for the walls of all the cells that were noted. */
void vicinity_exchange(Vicinity *around);

/* The walls of the patch's cell, or after the exchange of one that was noted. */
CellWalls vicinity_walls(const Vicinity *around, Cell cell);

/* Whether a wall or a hollow cuts a way that was noted, after the exchange. */
bool vicinity_hide(const Vicinity *around, Cell cell, Cell offset);

/* Sets where a tap finds the end of a way that was noted, after the exchange. */
void vicinity_locate(const Vicinity *around, Cell cell, Cell offset, Tap *tap);
