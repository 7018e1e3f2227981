/* A scene on the cells of one rank: which are solid, and where walls cut the links of the rest. A
 * cell's result does not depend on how the domain is split among ranks. */
#pragma once

#include "lbm3d/base/box.h"
#include "lbm3d/geometry/scene.h"

#include "kernels/lbm/d3q19.h"

/* A fluid cell of which a wall cuts at least one link. Every link to a solid cell is cut, and a
 * link between two fluid cells is cut at both ends or at neither. A link through a face of the
 * domain that is not periodic ends there, half-way. */
typedef struct {
    int cell[3];
    float fraction[LINKS]; /* of the link's length, from this cell to the wall; from 0 to 1 */
    uint16_t body[LINKS];  /* one more than the index of the wall's body; zero for no wall */
    uint32_t sheet_links;  /* the mask of the links whose nearest wall has no thickness */
    uint32_t opening_links : LINKS; /* that of the cut links that pass through an opening */
    uint32_t opening : 32 - LINKS;  /* its index */
} CutCell;

/* The mask of a cell's links that meet a wall, and no opening. */
static inline unsigned cut_cell_walls(const CutCell *cut)
{
    unsigned links = 0;
    for (int link = 0; link < LINKS; link++)
        links |= cut->body[link] ? 1U << link : 0;
    return links & ~(unsigned)cut->opening_links;
}

/* For each cut link of a cell, the wall's unit normal where the link meets it. A normal points into
 * the fluid, so against its link. */
typedef struct {
    float of[LINKS][3];
} CutNormals;

/* The mask of a cell's links that meet the wall of a duct. */
unsigned cut_cell_duct_walls(const Scene *scene, const CutCell *cut);

/* The volume between a cell's faces and the walls that the links in a mask meet, in cells. It is
 * negative where a wall passes through the cell. */
double cut_cell_overhang(const CutCell *cut, const float normals[LINKS][3], unsigned links);

typedef struct {
    Box box;
    /* Dense, x fastest. One more than the index of the first body that holds the cell's centre;
     * zero for fluid. */
    uint16_t *body;
    GArray *cuts;        /* of CutCell, in the order of `body` */
    CutNormals *normals; /* for each of `cuts`; NULL until voxels_find_normals */
    int offset[3];       /* what voxels_move has added to the scene's cells */
    /* The only body is an image, and `cuts` has only the cells on the faces of `box`. The walls of
     * the others follow from `body`, since a large scan has too many to list. */
    bool is_staircase;
} Voxels;

/* The mask of the links that a staircase cuts at a fluid cell, given by its entry in Voxels.body,
 * which lies on no face of their box. The links are along the axes that `stride` is. */
static inline unsigned staircase_links(const uint16_t *cell, const ptrdiff_t stride[3])
{
    unsigned cut = 0;
    UNROLL
    for (int link = 0; link < LINKS; link++) {
        const unsigned flanks = faces_axial_links(link_faces(link));
        const bool solid =
            cell[link_velocity(link, 0) * stride[0] + link_velocity(link, 1) * stride[1] +
                 link_velocity(link, 2) * stride[2]] != 0;
        cut |= (unsigned)(solid | (link >= XP_YP && (cut & flanks) == flanks)) << link;
    }
    return cut;
}

/* The same for any cell of the domain, along the user's axes; zero unless it is such a cell. */
unsigned voxels_unlisted_links(const Voxels *voxels, const int cell[3]);

/* Finds the solid cells and cut links in `box`, which must not be strided, on all of the rank's
 * threads. The caller clears `voxels`, after a failure too. */
Error *voxels_build(const Scene *scene, const Box *box, Voxels *voxels);

/* Fills in `voxels->normals`, unless that is done, from the facets that the links meet. An image
 * has no facets, so its normals follow from which of a cell's links are cut. */
Error *voxels_find_normals(const Scene *scene, Voxels *voxels);

/* Adds `offset` to the indices of all the cells, so that they count from another cell. */
void voxels_move(Voxels *voxels, const int offset[3]);

/* The index in `voxels->cuts` of a cell of the domain; negative if it is not listed. */
int voxels_find_cut(const Voxels *voxels, const int cell[3]);

/* The walls of a cell of the domain, listed or not. It has none unless it is a fluid cell of the
 * box. */
CutCell voxels_walls_at(const Voxels *voxels, const int cell[3]);

/* Whether a mesh surface without thickness cuts any link of these cells. */
bool voxels_have_sheets(const Voxels *voxels);

/* Frees the arrays of `voxels`. */
void voxels_clear(Voxels *voxels);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Voxels, voxels_clear)
