/* The comments in a recorded case that lbm3d reads back. */
#pragma once

/* Ends each line of a recorded case whose setting the user did not give. */
#define DEFAULT_MARK " # default"

/* Returns the folder that the relative paths of the recorded case at `path` were written for, or
 * NULL if the file's heading names none. The caller frees the result. */
char *recorded_case_folder(const char *path);
