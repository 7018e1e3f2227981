/* The openings' amplitudes in one step, from their sums and signals.
 *
 * An outlet's flow is linear in its density excess d, Q = Q0 - g d, and its pressure is linear in
 * its flow, p = P + R Q. Both hold within the step, which is stable at any resistance:
 *
 *   level + S d = P + R (Q0 - g d),    S the pressure of a density excess of one
 *
 * Rigid walls feel only differences of pressure, so without a pressure face the level is free. It
 * is chosen so that sound leaves: the outlets' mean d is m / c, with the excess m of the outflow
 * over the inflow for each area. That changes none of the outlets' pressures. */
#pragma once

#include "kernels/boundary/opening_arguments.h"
#include "kernels/lbm/arguments.h"

/* An outlet in one step, in the user's units. Its density excess is (drive - level) / stiffness. */
typedef struct {
    double source, distal; /* the capacitor ends the step at source + distal Q */
    double drive, stiffness;
} OutletLaw;

/* A Windkessel takes a step of the backward Euler method. */
KERNEL_INLINE OutletLaw outlet_law(const NetworkArgs *args, int index)
{
    const OpeningCircuit *circuit = &args->circuits[index];
    const double capacitor = args->states[index].capacitor;
    const double share =
        args->time_step / (args->time_step + circuit->compliance * circuit->distal);
    const double source = (1 - share) * capacitor + share * args->signals[index];
    const double resistance = (circuit->proximal + share * circuit->distal) * args->unit_flow;
    const OutletLaw law = {source, share * circuit->distal,
                           source + resistance * args->totals[index * OPENING_SUMS + SUM_OUTFLOW],
                           args->unit_pressure + resistance * circuit->conductance};
    return law;
}

/* The mean of d weights each outlet by how freely it lets fluid pass. With other weights, unequal
 * resistances could feed the sound. */
KERNEL_INLINE double floating_level(const NetworkArgs *args)
{
    double excess = -args->signals[args->count + SIGNAL_FACE_INFLOW] / args->unit_flow;
    double freedom = 0, free_drive = 0, free_level = 0, drive = 0;
    for (int i = 0; i < args->count; i++) {
        if (!args->circuits[i].is_outlet) {
            excess -= args->signals[i] / args->unit_flow;
            continue;
        }
        const OutletLaw law = outlet_law(args, i);
        const double weight = args->circuits[i].conductance / law.stiffness;
        excess += args->totals[i * OPENING_SUMS + SUM_OUTFLOW];
        freedom += weight;
        drive += weight * law.drive;
        free_drive += weight * law.drive / law.stiffness;
        free_level += weight / law.stiffness;
    }
    const double admittance = SOUND_SPEED * args->outlet_area;
    return (free_drive / freedom + (drive - excess) / admittance) /
           (free_level / freedom + freedom / admittance);
}

/* Sets an outlet's state for a level, and with `shift` more density than its pressure asks for. */
KERNEL_INLINE void solve_outlet(const NetworkArgs *args, int index, double level, double shift)
{
    const OutletLaw law = outlet_law(args, index);
    OpeningState *state = &args->states[index];
    state->amplitude = (law.drive - level + args->unit_pressure * shift) / law.stiffness;
    state->flow_rate = args->unit_flow * (args->totals[index * OPENING_SUMS + SUM_OUTFLOW] -
                                          args->circuits[index].conductance * state->amplitude);
    state->pressure = level + args->unit_pressure * state->amplitude;
    if (!args->advances)
        return;
    state->capacitor = law.source + law.distal * state->flow_rate;
    state->last_inflow = state->flow_rate < 0 ? -state->flow_rate : 0;
}

/* Finds the states of all the openings. It is launched over one cell. */
KERNEL_INLINE void solve_network(const NetworkArgs *args, Cell place)
{
    (void)place;
    const double level =
        args->floats ? floating_level(args) : args->signals[args->count + SIGNAL_LEVEL];
    for (int i = 0; i < args->count; i++) {
        const OpeningCircuit *circuit = &args->circuits[i];
        OpeningState *state = &args->states[i];
        state->inner_pressure = level + args->unit_pressure *
                                            args->totals[i * OPENING_SUMS + SUM_DENSITY] /
                                            (circuit->is_outlet ? circuit->conductance : 1);
        if (circuit->is_outlet) {
            solve_outlet(args, i, level, args->density_shift ? *args->density_shift : 0);
        } else {
            /* An inlet's sum is of the flow along its walls, and its links bring the rest. */
            state->amplitude =
                args->signals[i] / args->unit_flow + args->totals[i * OPENING_SUMS + SUM_OUTFLOW];
            state->flow_rate = 0 - args->signals[i];
            state->pressure = state->inner_pressure;
        }
        args->sums[i * OPENING_SUMS + SUM_OUTFLOW] = args->sums[i * OPENING_SUMS + SUM_DENSITY] = 0;
    }
    *args->level = level;
}
