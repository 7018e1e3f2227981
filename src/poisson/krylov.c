/* Conjugate gradients, and the check of what they reach. */
#include "lbm3d/parallel/reduction.h"
#include "lbm3d/poisson/solver.h"

#include <float.h>
#include <math.h>

enum { MAX_ITERATIONS = 20000, KEPT_BITS = 20 };

/* Once the residual has fallen by this factor, the recurrence's residual has little to do with the
 * true one. */
static const double TRUSTED_FALL = 1e-12;

/* Rounding leaves a cavity this share of its mean at the most. To aim lower is to diverge. */
static const double LEAST_TOLERANCE = 4 * DBL_EPSILON;

typedef struct {
    Poisson *poisson;
    const PoissonKernels *kernels;
    MultigridLevel *finest;
    KrylovArgs args;
    Cell cells, pencils; /* of the launches */
    PoissonOutcome *outcome;
} Solve;

/* Finishes a reduction, and rounds its sum to KEPT_BITS. A sum's last digits depend on the device
 * and the layout. Conjugate gradients does not need them, and without them takes the same path
 * everywhere, but for a chance of about 1e-8 in a sum. */
static Error *finish(const Solve *solve, int parts, Tally *tally)
{
    TRY(reduction_finish(solve->finest->layout.world, &solve->poisson->parts, parts, tally));
    int exponent;
    const double mantissa = frexp(tally->sum[0], &exponent);
    tally->sum[0] = ldexp(round(ldexp(mantissa, KEPT_BITS)), exponent - KEPT_BITS);
    return NULL;
}

static Error *reduce(const Solve *solve, KrylovReduction *kernel, const int cells[3], double *sum)
{
    Tally tally;
    TRY(finish(solve, kernel(cells, &solve->args, solve->poisson->parts.data), &tally));
    *sum = tally.sum[0];
    return NULL;
}

static Error *measure(const Solve *solve, const Field *field, Tally *tally)
{
    return finish(
        solve, solve->kernels->measure(solve->cells.at, &field->view, solve->poisson->parts.data),
        tally);
}

/* Subtracts the cavities' means from the residual, and gives its norm before and after. */
static Error *centre_residual(const Solve *solve, double *before, double *after)
{
    const Field *residual = &solve->finest->source;
    Tally tally;
    TRY(measure(solve, residual, &tally));
    *before = *after = sqrt(tally.sum[0]);
    if (!solve->poisson->cavities.count || !isnormal(*before))
        return NULL;
    TRY(cavities_centre(&solve->poisson->cavities, residual, tally.max[0]));
    TRY(measure(solve, residual, &tally));
    *after = sqrt(tally.sum[0]);
    return NULL;
}

static Error *recompute_residual(const Solve *solve, const PoissonSource *source, double *norm)
{
    Poisson *poisson = solve->poisson;
    if (poisson->cavities.count) {
        Tally tally;
        TRY(measure(solve, &poisson->solution, &tally));
        TRY(cavities_centre(&poisson->cavities, &poisson->solution, tally.max[0]));
    }
    halo_run(&poisson->solution_halo, &poisson->solution);
    source->write(source->context, &solve->finest->source);
    solve->kernels->subtract_Ax(solve->pencils.at, &solve->args, NULL);
    return centre_residual(solve, &solve->outcome->defect_norm, norm);
}

static Error *iterate(Solve *solve, double norm, double goal)
{
    double squared = norm * norm, last_r_dot_z = INFINITY, r_dot_z, p_dot_Ap;
    while (squared > goal * goal && solve->outcome->iterations < MAX_ITERATIONS) {
        multigrid_cycle(&solve->poisson->multigrid, 1 / norm);
        TRY(reduce(solve, solve->kernels->r_dot_z, solve->cells.at, &r_dot_z));
        solve->args.factor = r_dot_z / last_r_dot_z;
        solve->kernels->update_direction(solve->cells.at, &solve->args, NULL);
        halo_run(&solve->finest->halo, &solve->poisson->direction);
        TRY(reduce(solve, solve->kernels->p_dot_Ap, solve->pencils.at, &p_dot_Ap));
        if (!(r_dot_z > 0 && p_dot_Ap > 0))
            break;
        solve->args.factor = r_dot_z / p_dot_Ap;
        TRY(reduce(solve, solve->kernels->update_solution, solve->pencils.at, &squared));
        last_r_dot_z = r_dot_z;
        solve->outcome->iterations++;
    }
    return NULL;
}

static PoissonReason reason_for(const PoissonOutcome *outcome, double tolerance)
{
    if (!isfinite(outcome->residual))
        return POISSON_NOT_FINITE;
    if (outcome->residual <= tolerance)
        return outcome->source_norm > 0 ? POISSON_CONVERGED : POISSON_NO_SOURCE;
    return outcome->iterations < MAX_ITERATIONS ? POISSON_STALLED : POISSON_OUT_OF_ITERATIONS;
}

Error *poisson_solve(Poisson *poisson, const PoissonSource *source, double tolerance,
                     PoissonOutcome *outcome)
{
    MultigridLevel *finest = poisson_finest(poisson);
    Solve solve = {.poisson = poisson,
                   .kernels = level_kernels(finest),
                   .finest = finest,
                   .args = {finest->view, poisson->solution.view, poisson->direction.view, 0},
                   .cells = view_launch(&finest->view.source),
                   .pencils = level_pencils(finest),
                   .outcome = outcome};
    *outcome = (PoissonOutcome){0};
    solve.kernels->clear_solution(solve.cells.at, &solve.args, NULL);
    halo_run(&poisson->solution_halo, &poisson->solution);
    source->write(source->context, &finest->source);
    double norm, last_norm = INFINITY;
    TRY(centre_residual(&solve, &outcome->source_norm, &norm));
    outcome->defect_norm = outcome->source_norm;

    const double goal = fmax(tolerance, LEAST_TOLERANCE) * outcome->source_norm;
    while (norm > goal && norm < last_norm / 2) {
        last_norm = norm;
        TRY(iterate(&solve, norm, fmax(goal, TRUSTED_FALL * norm)));
        TRY(recompute_residual(&solve, source, &norm));
    }
    outcome->residual = norm == 0 ? 0 : norm / outcome->source_norm;
    outcome->reason = reason_for(outcome, tolerance);
    return NULL;
}
