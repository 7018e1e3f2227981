/* The box in the user's units, and its cubic cells. */
#pragma once

#include "lbm3d/base/error.h"

#include <stdbool.h>

/* The most cells along an axis, so that offsets within a row of a lattice fit an int. */
#define DOMAIN_MAX_SIDE 1e8

/* Any two of size, cells and spacing. What is not given is zero. */
typedef struct {
    double size[3];
    int64_t cells[3];
    double spacing;
    double origin[3];
    int64_t ranks[3];
    double fluid_at[3]; /* only the fluid that is connected to this point is kept */
    bool has_fluid_at;
} DomainOptions;

typedef struct {
    int cells[3];
    double spacing;
    double origin[3];
} Domain;

/* Works out the cells and their spacing from any two of size, cells and spacing. Refuses cells that
 * are not cubes or are too many, and a fluid_at outside the box. */
Error *domain_resolve(const DomainOptions *options, Domain *domain);

/* The box's length along an axis, in the user's units. */
static inline double domain_side(const Domain *domain, int axis)
{
    return domain->cells[axis] * domain->spacing;
}

/* The coordinate of the cell centres in layer `index` of an axis, in the user's units. */
static inline double domain_centre(const Domain *domain, int axis, int index)
{
    return domain->origin[axis] + (index + 0.5) * domain->spacing;
}

/* A coordinate in cells, in which the centres of layer i lie at i. */
static inline double domain_to_cells(const Domain *domain, int axis, double x)
{
    return (x - domain->origin[axis]) / domain->spacing - 0.5;
}

/* Gives a point in cells in the user's units, rounded to a ten-thousandth of a cell. */
void domain_place_point(const Domain *domain, const double point[3], double position[3]);

/* Names a point in cells for a message, as "[0.35, 0.05, 0.75]". The caller frees the text. */
char *domain_describe_point(const Domain *domain, const double point[3]);

/* Names a cell for a message, as "cell (3, 0, 7), at (0.35, 0.05, 0.75)". The caller frees the text
 * with g_free. */
char *domain_describe_cell(const Domain *domain, const int cell[3]);
