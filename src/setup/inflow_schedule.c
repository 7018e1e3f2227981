#include "lbm3d/setup/inflow_schedule.h"

#include <math.h>

enum { TIME_SAMPLES = 4096 };

static const double MAX_IMBALANCE = 1e-5;

static Error *factor_at(const Face faces[FACES], int face, double time, double *factor)
{
    *factor = faces[face].factor ? formula_at(faces[face].factor, (double[3]){time}) : 0;
    return isfinite(*factor)
               ? NULL
               : face_error(face, "factor", "is not finite at t = %g; " FORMULA_HINT, time);
}

Error *inflow_factors(const Face faces[FACES], double time, FaceFactors *factors)
{
    *factors = (FaceFactors){0};
    for (int face = 0; face < FACES; face++) {
        const double ramp = faces[face].options->ramp;
        TRY(factor_at(faces, face, time, &factors->of[face]));
        if (time < ramp)
            factors->of[face] *= (1 - cos(G_PI * time / ramp)) / 2;
    }
    return NULL;
}

bool inflow_starts_suddenly(const Face faces[FACES])
{
    FaceFactors factors;
    g_autoptr(Error) undefined = inflow_factors(faces, 0, &factors);
    bool driven = undefined != NULL;
    for (int face = 0; face < FACES; face++)
        driven |= factors.of[face] * faces[face].gross_flow != 0;
    return driven;
}

static bool is_pressure(const Face *face)
{
    return face->options->type == FACE_PRESSURE;
}

static double pressure_level(const Face *face)
{
    return (face->lowest_pressure + face->highest_pressure) / 2;
}

unsigned inflow_guard_outlets(Face faces[FACES])
{
    double lowest = INFINITY;
    for (const Face *face = faces; face < faces + FACES; face++)
        lowest = is_pressure(face) ? fmin(lowest, pressure_level(face)) : lowest;
    bool driven = false;
    for (const Face *face = faces; face < faces + FACES; face++)
        driven |= is_pressure(face) ? pressure_level(face) > lowest
                                    : fabs(face->inflow) > MAX_IMBALANCE * face->gross_flow;
    unsigned mask = 0;
    for (Face *face = faces; face < faces + FACES; face++) {
        const bool outlet = driven && is_pressure(face) && pressure_level(face) == lowest;
        face->guarded = face->options->has_guard ? face->options->guard : outlet;
        mask |= (unsigned)face->guarded << (face - faces);
    }
    return mask;
}

double inflow_suction(const Face faces[FACES], const FaceFactors *factors, double spacing)
{
    double drawn = 0, cells = 0;
    for (int face = 0; face < FACES; face++) {
        if (is_pressure(&faces[face]) && !faces[face].guarded)
            return 0;
        drawn -= factors->of[face] * faces[face].inflow;
        cells += faces[face].guarded ? faces[face].fluid_cells : 0;
    }
    return drawn > 0 && cells > 0 ? drawn / cells / spacing / spacing : 0;
}

/* The time of a sample, from 0 to `end`. Steps of the golden ratio fall in with no period. */
static double sample_time(int sample, double end)
{
    return end * fmod(sample * 0.6180339887498949, 1);
}

/* Finds the largest magnitude of a face's factor. The result is rounded up, so that runs of
 * different lengths find the same peak. */
static Error *peak_factor(const Face faces[FACES], int face, double end, double *peak)
{
    double largest = 0;
    for (int sample = 1; sample <= TIME_SAMPLES && end > 0; sample++) {
        double factor;
        TRY(factor_at(faces, face, sample_time(sample, end), &factor));
        largest = fmax(largest, fabs(factor));
    }
    const double parts = isnormal(20 * largest) ? 20 / pow(10, floor(log10(largest))) : 0;
    *peak = isnormal(parts) ? ceil(parts * largest - 1e-9) / parts : fmax(largest, 1);
    return NULL;
}

Error *inflow_peak(const Face faces[FACES], double end, InflowPeak *peak)
{
    double in = 0, out = 0, strongest = 0;
    *peak = (InflowPeak){0};
    for (int face = 0; face < FACES; face++) {
        double factor;
        TRY(peak_factor(faces, face, end, &factor));
        const double inflow = factor * faces[face].inflow;
        peak->fastest = fmax(peak->fastest, factor * faces[face].fastest);
        peak->axis = fabs(inflow) > strongest ? face / 2 : peak->axis;
        strongest = fmax(strongest, fabs(inflow));
        *(inflow > 0 ? &in : &out) += fabs(inflow);
    }
    peak->inflow = fmax(in, out);
    return NULL;
}

static Error *check_balance_at(const Face faces[FACES], double time, double scale)
{
    FaceFactors factors;
    TRY(inflow_factors(faces, time, &factors));
    double net = 0, flows[FACES];
    int culprit = 0;
    for (int face = 0; face < FACES; face++) {
        net += flows[face] = factors.of[face] * faces[face].inflow;
        culprit = fabs(flows[face]) > fabs(flows[culprit]) ? face : culprit;
    }
    if (fabs(net) <= MAX_IMBALANCE * scale)
        return NULL;
    return face_error(
        culprit, "velocity",
        "the velocity faces give a net %s of %.4g at t = %.4g, and there is no outlet to balance "
        "it; give one face type = \"pressure\"",
        net > 0 ? "inflow" : "outflow", fabs(net), time);
}

Error *inflow_check_balance(const Face faces[FACES], double end)
{
    double scale = 0;
    for (int face = 0; face < FACES; face++) {
        if (is_pressure(&faces[face]))
            return NULL;
        scale += faces[face].gross_flow;
    }
    for (int sample = 1; sample <= TIME_SAMPLES && scale > 0; sample++)
        TRY(check_balance_at(faces, sample_time(sample, end), scale));
    return NULL;
}
