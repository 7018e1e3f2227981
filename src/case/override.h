#pragma once

#include "node.h"

/* Puts one KEY=VALUE from the command line into the tree. */
Error *override_apply(Node *root, const char *assignment);
