/* SPDX-License-Identifier: GPL-2.0-only */
/* Tells BUG() from WARN(), which are the same instruction, by the kernel's table of them. */
#ifndef INLAY_INFER_PATHS_BUGS_H
#define INLAY_INFER_PATHS_BUGS_H

#include "symbols/object.h"

/* A zeroed one is ready for use. */
struct bugs {
	struct map fatal; /* by object and address; address 0 says that the object was read */
};

void bugs_clear(struct bugs *bugs);
/* 1 if the kernel surely does not go on after the trap at @address, else 0, or -ENOMEM. */
int bugs_is_fatal(struct bugs *bugs, struct object *object, uint64_t address);

#endif
