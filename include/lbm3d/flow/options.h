/* The physical problem as the user states it. An optional positive number is zero if not given. */
#pragma once

#include "lbm3d/device/device.h"
#include "lbm3d/grid/domain.h"

typedef struct {
    double viscosity, density;
    double acceleration[3];
} FluidOptions;

typedef struct {
    double velocity, length;
} ReferenceOptions;

typedef enum { COLLISION_CUMULANT } CollisionModel;

typedef struct {
    double lattice_velocity, tau, time_step; /* at most one is given */
    Precision precision;
    CollisionModel collision;
} SolverOptions;

/* Formulas. */
typedef struct {
    const char *velocity[3], *pressure;
} InitialOptions;

typedef enum { FACE_PERIODIC, FACE_WALL } FaceType;

typedef struct {
    FaceType type;
    double velocity[3];
} FaceOptions;

typedef struct {
    DomainOptions domain;
    FluidOptions fluid;
    ReferenceOptions reference;
    SolverOptions solver;
    InitialOptions initial;
    FaceOptions faces[FACES];
} FlowOptions;
