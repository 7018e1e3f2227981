/* The observers that drivers choose from. Each has a file of its own in src/observers. */
#pragma once

#include "lbm3d/run/observer.h"

/* The pressure step, at the start and where the case repeats it. */
extern const ObserverType PRESSURE_STEP_OBSERVER;

/* The start of a flow with openings, which follows the pressure step, and their Windkessels in a
 * checkpoint. */
extern const ObserverType OPENINGS_OBSERVER;

/* The pressure that the outlets have in common. It comes before all that writes a pressure. */
extern const ObserverType PRESSURE_LEVEL_OBSERVER;

/* The pressure at which the absorbing faces let sound leave. */
extern const ObserverType ABSORBER_OBSERVER;

/* The mean static pressure of the faces that supply a plug flow. */
extern const ObserverType PLUG_INFLOW_OBSERVER;

/* The mass of a refined flow that has no pressure face. */
extern const ObserverType MASS_FIXER_OBSERVER;

/* The summary's forces on the bodies, and its flows and pressures at the faces. */
extern const ObserverType FINAL_LOADS_OBSERVER;

/* The summary's flows and pressures at the openings and in the sections. */
extern const ObserverType FINAL_PASSAGES_OBSERVER;

/* The summary's viscosities of a fluid with a rheology. */
extern const ObserverType FINAL_VISCOSITY_OBSERVER;

/* The start of the heat and the scalars, which follows the flow's, their part of the summary, and
 * the balance of heat. It adds to the summary's faces, openings, sections and bodies, so it follows
 * their observers. */
extern const ObserverType SCALARS_OBSERVER;

/* The steady stop. */
extern const ObserverType STEADY_OBSERVER;

/* The end of a tunnel's start-up, at which its averages begin. It comes before them. */
extern const ObserverType START_UP_OBSERVER;

/* The time averages of the fields. */
extern const ObserverType AVERAGES_OBSERVER;

/* The time averages of the forces, with their errors. It adds to the summary's bodies and reads the
 * averages' part of a checkpoint, so it follows FINAL_LOADS_OBSERVER and AVERAGES_OBSERVER. */
extern const ObserverType MEAN_LOADS_OBSERVER;

/* The pressure and the shear on the bodies: their means, their files and their totals. It comes
 * before SNAPSHOT_OBSERVER, which has those files written. */
extern const ObserverType SURFACES_OBSERVER;

/* The stop of a tunnel whose drag is known well enough, and its closing table. It follows
 * SURFACES_OBSERVER. */
extern const ObserverType TUNNEL_OBSERVER;

/* The rows of the histories, their extremes, and the warnings that the running flow calls for. */
extern const ObserverType MONITOR_OBSERVER;

/* The snapshots, with their pictures and line probes. */
extern const ObserverType SNAPSHOT_OBSERVER;

/* The checkpoints, and the stops that signals and the wall clock ask for. It follows all that
 * writes, so that a checkpoint vouches for the rest of its step. */
extern const ObserverType CHECKPOINT_OBSERVER;

/* The shorter time step and the wider ranges of q16 that a growing flow needs. It comes last, so
 * that all of a step's output is in one set of units, and a restart repeats the step's check. */
extern const ObserverType ADAPTATION_OBSERVER;

/* Keeps the angles of the bodies that spin in checkpoints. */
extern const ObserverType SPIN_ANGLES_OBSERVER;
