#pragma once

/* Ends each line of a recorded case whose setting the user did not give. */
#define DEFAULT_MARK " # default"

/* The folder that the heading of a recorded case file names; NULL for another file, or if it names
 * none. The caller frees it. */
char *recorded_case_folder(const char *path);
