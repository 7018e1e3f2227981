/* What host code passes to the Poisson solver's kernels. Everything is along the storage axes, and
 * every pointer is to the device's memory. */
#pragma once

#include "kernels/primitives/arguments.h"
#include "kernels/primitives/cube.h"

/* One rank's part of a level of the multigrid. */
typedef struct {
    FieldView source;     /* doubles */
    FieldView correction; /* floats */
    double scale;         /* brings the source into the range of floats */

    /* The finest level has, dense, a mask of each cell's open faces; see operator.h. */
    const uint8_t *face_masks;
    unsigned fixed_faces; /* mask of the patch's faces on which the solution is zero */
    FieldView weights;    /* a float for each face of a cell, on every level but the finest */

    int first[3], whole[3]; /* this rank's first cell, and the cells of all ranks */
    bool periodic[3];
    double last_width[3]; /* of an axis's last cell, as a share of the others' */
} LevelView;

/* Colours for a box of cells or tiles, such that no two neighbours share a colour. */
typedef struct {
    int first[3], cells[3]; /* this rank's */
    int seam[3];            /* the last layer of an odd periodic axis; otherwise negative */
    int count;              /* two, or three if there is a seam */
} Colouring;

/* The eigenvectors and eigenvalues of the operator on a line of a tile. */
typedef struct {
    SmallMatrix forward, backward;
    float eigenvalue[CUBE_SIDE];
} LineBasis;

/* What lies beyond an end of a tile's line, whose basis has the index low + LINE_ENDS * high. */
enum { END_OPEN, END_CLOSED, END_FIXED, LINE_ENDS };

typedef struct {
    bool plain; /* whole and free of walls, so that it has a basis along each axis */
    uint8_t basis[3];
} TileKind;

/* A launch of a smoother visits the cells or tiles in pairs along x. */
typedef struct {
    LevelView level;
    Colouring colouring;
    int colour;
    const TileKind *kinds; /* dense */
    const LineBasis *bases;
} SmoothArgs;

typedef struct {
    LevelView fine, coarse;
    int face; /* whose weights are being coarsened */
} CoarseningArgs;

/* Conjugate gradients. The finest level's source is the residual. */
typedef struct {
    LevelView level;
    FieldView solution;  /* doubles */
    FieldView direction; /* floats */
    double factor;
} KrylovArgs;

/* A row of neighbouring cells along x that belong to one sealed cavity. */
typedef struct {
    int64_t offset; /* in a field of doubles */
    int cells, cavity;
} Strip;

enum { STRIP_FOLDS = 2, STRIP_LANES = 16 };

typedef struct {
    const Strip *strips;
    int count;
    double *field;
    double rounders[STRIP_FOLDS]; /* see strips.h */
    double *sums;                 /* STRIP_FOLDS for each strip */
    const double *means;          /* of each cavity */
} StripArgs;

typedef struct {
    const uint8_t *face_masks;
    int axis;
    FieldView field; /* doubles: the source, or the solution */
} ConductionArgs;
