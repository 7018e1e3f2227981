/* The tables of all the kernels that are compiled for each scheme and storage of a lattice. */
#pragma once

#include "kernels/boundary/kernel_table.h"
#include "kernels/diagnostics/kernel_table.h"
#include "kernels/lbm/kernel_table.h"
#include "kernels/physics/kernel_table.h"

typedef struct {
    BulkKernels bulk;
    StateKernels state;
    BoundaryKernels boundary;
    SourceKernels sources;
    DiagnosticKernels diagnostics;
} LatticeKernels;

/* The static tables of one back end, scheme and precision; NULL for populations in q16. */
const LatticeKernels *lattice_kernels(bool on_gpu, Scheme scheme, Precision precision);
