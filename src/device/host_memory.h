#pragma once

/* The memory that this process can count on: the least of what the machine has available, what its
 * control group allows (a container, or a batch job), and its address space limit. All but
 * the last are shared equally among `sharers`. `root` is the
 * folder that holds proc/ and sys/. */
double host_free_bytes(const char *root, int sharers);
