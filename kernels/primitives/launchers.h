/* How a table of kernels is declared and filled from one list.
 *
 * A list names each kernel once, as MAP(name, Args, cell_function) or as REDUCTION(...). Host code
 * sees a launcher, which visits a box of `cells` and may return before the device has finished. A
 * reduction writes up to TALLY_MAX_PARTS tallies and returns their number. */
#pragma once

#include "kernels/primitives/arguments.h"
#include "kernels/primitives/precision.h"
#include "kernels/primitives/tally.h"

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and types
#define DECLARE_MAP(name, Args, cell_function)                                                     \
    void (*name)(const int cells[3], const Args *args, Stream stream);
#define DECLARE_REDUCTION(name, Args, cell_function)                                               \
    int (*name)(const int cells[3], const Args *args, Tally *parts);
#define NAME_LAUNCHER(name, Args, cell_function) name,
// NOLINTEND(bugprone-macro-parentheses)

/* The members of a table, the back end's launchers for it, and its initialiser. */
#define TABLE_MEMBERS(LIST) LIST(DECLARE_MAP, DECLARE_REDUCTION)
#define TABLE_LAUNCHERS(LIST) LIST(DEFINE_MAP, DEFINE_REDUCTION)
#define TABLE_ENTRIES(LIST) LIST(NAME_LAUNCHER, NAME_LAUNCHER)

/* Lets C call a table's function that is compiled as CUDA. */
#ifdef __cplusplus
#define TABLE_FUNCTION extern "C"
#else
#define TABLE_FUNCTION
#endif
