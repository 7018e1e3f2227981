#pragma once

/* The bytes of memory that this process can count on: the least of what the machine has available,
 * what its control group allows (a container, or a batch job), and what its own limits on address
 * space and data leave. The first two are shared equally among `sharers`. `root` is the folder that
 * holds proc/ and sys/. */
double host_free_bytes(const char *root, int sharers);
