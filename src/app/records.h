/* case.cfg and monitor.csv. Only the root rank calls these. */
#pragma once

#include "job.h"

Error *records_write_case(const Job *job);

/* Keeps the rows up to the job's checkpoint, if there are any. */
Error *records_start_monitor(const Job *job);

Error *records_add_row(const Job *job, int64_t step, const FlowTotals *totals);
