/* What a face, an opening or a body does to the temperature and the passive scalars, as the user
 * states it. */
#pragma once

typedef struct {
    const char *name, *formula;
} Assignment;

typedef struct {
    Assignment *assignments;
    int count;
} AssignmentList;

typedef struct {
    const char *temperature, *heat_flux; /* formulas; NULL if not given */
    AssignmentList scalars;
} ScalarConditions;

/* Zeros for a body that does not conduct. */
typedef struct {
    double conductivity, density, specific_heat;
    double power;
} ConductorOptions;
