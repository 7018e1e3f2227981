#include "lbm3d/grid/domain.h"
#include "lbm3d/base/vector.h"

/* In cells: how far a side may be from a whole number of them, since sizes are typed rounded. */
static const double FIT_TOLERANCE = 1e-3;

static double nearest_cells(double side, double spacing)
{
    return fmax(round(side / spacing), 1);
}

static Error *misfit(const DomainOptions *options, const Domain *domain)
{
    const double *size = options->size, spacing = domain->spacing;
    double fit[3];
    for (int axis = 0; axis < 3; axis++)
        fit[axis] = nearest_cells(size[axis], spacing);
    return error_in_setting(
        options->cells[0] ? "domain.cells" : "domain.spacing",
        "cells must be cubes that fill domain.size, and %d x %d x %d of side %.10g do not; "
        "the nearest fit is cells = [%.0f, %.0f, %.0f] with size = [%.10g, %.10g, %.10g]",
        domain->cells[0], domain->cells[1], domain->cells[2], spacing, fit[0], fit[1], fit[2],
        fit[0] * spacing, fit[1] * spacing, fit[2] * spacing);
}

static Error *check_fluid_at(const double point[3], const Domain *domain)
{
    for (int axis = 0; axis < 3; axis++) {
        const double low = domain->origin[axis], high = low + domain_side(domain, axis);
        const double slack = FIT_TOLERANCE * domain->spacing;
        if (point[axis] < low - slack || point[axis] > high + slack)
            return error_in_setting("domain.fluid_at",
                                    "lies outside the box, which spans %g to %g along %c; give a "
                                    "point in the fluid",
                                    low, high, AXIS_NAMES[axis]);
    }
    return NULL;
}

Error *domain_resolve(const DomainOptions *options, Domain *domain)
{
    const bool has_size = options->size[0] > 0, has_cells = options->cells[0] > 0;
    const bool has_spacing = options->spacing > 0;
    if (has_size + has_cells + has_spacing < 2)
        return error_in_setting("domain",
                                "give two of size, cells and spacing, as in "
                                "domain = { size = [1, 1, 1]; cells = [64, 64, 64]; }; spacing "
                                "alone fits the box round bodies that have invert = true");

    for (int axis = 0; axis < 3; axis++) {
        const double cells = has_cells ? (double)options->cells[axis]
                                       : nearest_cells(options->size[axis], options->spacing);
        if (cells > DOMAIN_MAX_SIDE)
            return error_in_setting("domain.spacing",
                                    "gives %.3g cells along %c, and the limit is %.0e; raise it",
                                    cells, AXIS_NAMES[axis], DOMAIN_MAX_SIDE);
        domain->cells[axis] = (int)cells;
        domain->origin[axis] = options->origin[axis];
    }
    const int longest = longest_axis(domain->cells);
    domain->spacing =
        has_spacing ? options->spacing : options->size[longest] / domain->cells[longest];

    for (int axis = 0; axis < 3 && has_size; axis++)
        if (!(fabs(options->size[axis] / domain->spacing - domain->cells[axis]) <= FIT_TOLERANCE))
            return misfit(options, domain);
    return options->has_fluid_at ? check_fluid_at(options->fluid_at, domain) : NULL;
}

char *domain_describe_cell(const Domain *domain, const int cell[3])
{
    return g_strdup_printf("cell (%d, %d, %d), at (%.6g, %.6g, %.6g)", cell[0], cell[1], cell[2],
                           domain_centre(domain, 0, cell[0]), domain_centre(domain, 1, cell[1]),
                           domain_centre(domain, 2, cell[2]));
}

void domain_place_point(const Domain *domain, const double point[3], double position[3])
{
    const double unit = pow(10, floor(log10(1e-4 * domain->spacing)));
    for (int axis = 0; axis < 3; axis++)
        position[axis] =
            unit * round((domain->origin[axis] + (point[axis] + 0.5) * domain->spacing) / unit) +
            0.0;
}

char *domain_describe_point(const Domain *domain, const double point[3])
{
    double x[3];
    domain_place_point(domain, point, x);
    return g_strdup_printf("[%.6g, %.6g, %.6g]", x[0], x[1], x[2]);
}
