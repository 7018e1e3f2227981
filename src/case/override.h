/* The command line's --set. */
#pragma once

#include "node.h"

/* Copies one KEY=VALUE from the command line into a case's tree, and removes the settings that the
 * new one excludes. */
Error *override_apply(Node *root, const char *assignment);
