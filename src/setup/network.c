#include "lbm3d/setup/network.h"
#include "lbm3d/setup/drives.h"
#include "lbm3d/setup/resolution.h"
#include "lbm3d/setup/rheology.h"

#include <math.h>

/* About the least friction factor of a pipe that a lattice resolves. */
static const double LEAST_FRICTION = 0.02;

/* A viscosity that depends on the speed is found by at most this many surveys. */
enum { MAX_SURVEYS = 12 };

/* An outlet, or a pressure face. The flow into it is (within - source) / (outer + inner). */
typedef struct {
    double area, source;
    double outer, inner; /* the resistances behind the opening, and of the vessel before it */
    double flow;
} Branch;

/* One Branch for each opening and then for each face. Those that are no outlet have no area. */
static Branch *branches_new(const Plan *plan)
{
    const Openings *openings = &plan->openings;
    Branch *branches = g_new0(Branch, openings->count + FACES);
    for (int i = 0; i < openings->count; i++)
        if (openings->all[i].kind == OPENING_OUTLET)
            branches[i] = (Branch){openings->all[i].area, .outer = openings->all[i].proximal};
    for (int face = 0; face < FACES; face++)
        if (plan->faces[face].pressure)
            branches[openings->count + face] =
                (Branch){plan->faces[face].fluid_cells * pow(plan->domain.spacing, 2),
                         .source = plan->faces[face].lowest_pressure};
    return branches;
}

/* Sets the branches' flows so that they add up to `inflow`. */
static void split(Branch *branches, int count, double inflow)
{
    double conductance = 0, driven = inflow;
    for (const Branch *branch = branches; branch < branches + count; branch++)
        if (branch->area > 0) {
            conductance += 1 / (branch->outer + branch->inner);
            driven += branch->source / (branch->outer + branch->inner);
        }
    for (Branch *branch = branches; branch < branches + count; branch++)
        branch->flow = branch->area > 0 ? (driven / conductance - branch->source) /
                                              (branch->outer + branch->inner)
                                        : 0;
}

/* Each outlet stands at the end of a round pipe of half the passage's length. */
static Branch *steady_branches(const Plan *plan, double viscosity)
{
    Branch *branches = branches_new(plan);
    for (int i = 0; i < plan->openings.count + FACES; i++) {
        branches[i].inner = 4 * G_PI * viscosity * plan->options->fluid.density *
                            plan->passage.length * plan->domain.spacing / pow(branches[i].area, 2);
        branches[i].outer += i < plan->openings.count ? plan->openings.all[i].distal : 0;
    }
    return branches;
}

/* Sets the outlets' sources to their waveforms' values, and gives the net inflow. */
static Error *take_time(const Plan *plan, double time, Branch *branches, double *inflow)
{
    TRY(drives_face_inflow(plan, time, inflow));
    for (int i = 0; i < plan->openings.count; i++) {
        double value = 0;
        TRY(waveform_value(plan->openings.all[i].waveform, time, &value));
        if (plan->openings.all[i].kind == OPENING_OUTLET)
            branches[i].source = value;
        else
            *inflow += value;
    }
    return NULL;
}

static void balance_with_means(Plan *plan, double end, double viscosity, NetworkPeak *peak)
{
    Openings *openings = &plan->openings;
    g_autofree Branch *branches = steady_branches(plan, viscosity);
    double inflow = 0;
    for (const Face *face = plan->faces; face < plan->faces + FACES; face++)
        inflow += face->factor ? face->inflow * waveform_mean(face->factor, end) : 0;
    for (int i = 0; i < openings->count; i++) {
        Opening *opening = &openings->all[i];
        const double mean = waveform_mean(opening->waveform, end);
        *(opening->kind == OPENING_OUTLET ? &branches[i].source : &inflow) += mean;
    }
    split(branches, openings->count + FACES, inflow);
    for (int i = 0; i < openings->count; i++) {
        Opening *opening = &openings->all[i];
        opening->capacitor = branches[i].source + opening->distal * branches[i].flow;
        if (opening->kind == OPENING_OUTLET)
            peak->pressure +=
                (opening->capacitor + opening->proximal * branches[i].flow) / openings->outlets;
    }
}

static bool is_turbulent(const Opening *opening, double inflow, double viscosity)
{
    return opening->options->profile == PROFILE_DEVELOPED &&
           2 * inflow / sqrt(G_PI * opening->area) / viscosity > TURBULENT_REYNOLDS;
}

static Error *survey_inlets(Plan *plan, double end, double viscosity, NetworkPeak *peak)
{
    Openings *openings = &plan->openings;
    openings->peak_inflow = 0;
    for (Opening *inlet = openings->all; inlet < openings->all + openings->count; inlet++) {
        if (inlet->kind != OPENING_INLET)
            continue;
        double largest = 0;
        for (int sample = 1; sample <= WAVEFORM_SAMPLES; sample++) {
            double value = 0;
            TRY(waveform_value(inlet->waveform, waveform_sample_time(sample, end), &value));
            largest = fmax(largest, fabs(value));
        }
        largest = waveform_varies(inlet->waveform) ? waveform_round_peak(largest) : largest;
        inlet->turbulent = is_turbulent(inlet, largest, viscosity);
        openings->peak_inflow += largest;
        peak->mean_speed = fmax(peak->mean_speed, largest / inlet->area);
        peak->fastest =
            fmax(peak->fastest, largest / inlet->area /
                                    cap_profile_mean(&inlet->cap, opening_profile_exponent(inlet)));
    }
    return NULL;
}

/* Raises the peaks to those of the branches' present flows. Whatever flows beyond the inflow is
 * driven by the pressures, and is no faster than the friction of a turbulent pipe allows, or than
 * Bernoulli's law if that is faster. */
static void take_flows(Plan *plan, const Branch *branches, double inflow, double viscosity,
                       NetworkPeak *peak)
{
    double lowest = INFINITY, highest = -INFINITY, entering = 0;
    for (const Branch *branch = branches; branch < branches + plan->openings.count + FACES;
         branch++)
        if (branch->area > 0) {
            lowest = fmin(lowest, branch->source + branch->outer * branch->flow);
            highest = fmax(highest, branch->source + branch->outer * branch->flow);
        }
    const double free_speed = sqrt(2 * fmax(highest - lowest, 0) / plan->options->fluid.density);
    for (const Branch *branch = branches; branch < branches + plan->openings.count + FACES;
         branch++) {
        if (branch->area == 0)
            continue;
        const double loss = fmin(
            LEAST_FRICTION * plan->passage.length * plan->domain.spacing / sqrt(branch->area), 1);
        const double speed = fmin(fabs(branch->flow) / branch->area,
                                  fabs(inflow) / branch->area + free_speed / sqrt(loss));
        peak->mean_speed = fmax(peak->mean_speed, speed);
        if (branch->flow >= 0)
            continue;
        entering += speed * branch->area;
        Opening *opening = branch - branches < plan->openings.count
                               ? &plan->openings.all[branch - branches]
                               : NULL;
        if (opening)
            opening->turbulent |= is_turbulent(opening, speed * branch->area, viscosity);
        if (inflow >= 0)
            peak->fastest = fmax(peak->fastest, fmin(2 * speed, 1.2 * free_speed / sqrt(loss)));
    }
    peak->inflow = fmax(peak->inflow, entering + fmax(inflow, 0));
    peak->pressure_range = fmax(peak->pressure_range, highest - lowest);
}

static Error *survey(Plan *plan, double end, double viscosity, NetworkPeak *peak)
{
    *peak = (NetworkPeak){0};
    for (int i = 0; i < plan->openings.count; i++)
        plan->openings.all[i].turbulent = false;
    balance_with_means(plan, end, viscosity, peak);
    g_autofree Branch *branches = steady_branches(plan, viscosity);
    NetworkPeak outlets = {0};
    for (int sample = 1; sample <= WAVEFORM_SAMPLES; sample++) {
        double inflow = 0;
        TRY(take_time(plan, waveform_sample_time(sample, end), branches, &inflow));
        split(branches, plan->openings.count + FACES, inflow);
        take_flows(plan, branches, inflow, viscosity, &outlets);
    }
    TRY(survey_inlets(plan, end, viscosity, peak));
    peak->inflow = waveform_round_peak(outlets.inflow);
    peak->fastest = fmax(peak->fastest, waveform_round_peak(outlets.fastest));
    peak->mean_speed = fmax(peak->mean_speed, waveform_round_peak(outlets.mean_speed));
    peak->pressure_range = waveform_round_peak(outlets.pressure_range);
    return NULL;
}

Error *network_survey(Plan *plan, double end, NetworkPeak *peak)
{
    *peak = (NetworkPeak){0};
    double viscosity = 0;
    for (int i = 0; i < MAX_SURVEYS && openings_are_open(&plan->openings); i++) {
        const double next = rheology_typical_viscosity(plan, 2 * peak->mean_speed);
        if (next == viscosity)
            break;
        TRY(survey(plan, end, viscosity = next, peak));
    }
    return NULL;
}

/* At first the fluid before each outlet resists with its acoustic impedance. */
Error *network_starting_flows(const Plan *plan, double time, double *inflows)
{
    const Openings *openings = &plan->openings;
    g_autofree Branch *branches = branches_new(plan);
    double inflow = 0;
    TRY(take_time(plan, time, branches, &inflow));
    for (int i = 0; i < openings->count + FACES; i++)
        branches[i].inner = plan->options->fluid.density * SOUND_SPEED *
                            plan->units.scale.velocity / branches[i].area;
    for (int i = 0; i < openings->count; i++)
        if (opening_has_capacitor(&openings->all[i]))
            branches[i].source = openings->all[i].capacitor;
        else
            branches[i].outer += openings->all[i].distal;
    split(branches, openings->count + FACES, inflow);
    for (int i = 0; i < openings->count; i++)
        inflows[i] = openings->all[i].kind == OPENING_OUTLET
                         ? -branches[i].flow
                         : waveform_at(openings->all[i].waveform, time);
    return NULL;
}
