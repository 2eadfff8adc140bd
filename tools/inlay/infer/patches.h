/* SPDX-License-Identifier: GPL-2.0-only */
/* Where control can go at run time that the instructions in the file do not show. */
#ifndef INLAY_INFER_PATCHES_H
#define INLAY_INFER_PATCHES_H

#include "symbols/object.h"

enum patch_kind {
	PATCH_JUMP_LABEL, /* the instruction jumps to the target, or does nothing */
	PATCH_FIXUP, /* if it faults, control goes to the target */
	PATCH_ALTERNATIVE, /* the code at the target may run in place of that at the site */
};

struct patch {
	const struct patch *next; /* at the same site */
	uint64_t site, target;
	uint8_t kind; /* enum patch_kind */
	uint8_t site_size, target_size; /* of an alternative; with no target size, it leaves nops */
};

/* Adds the patches of @object to @patches, by their site, in memory from @arena. Returns 0 or -ENOMEM. */
int patches_read(struct map *patches, struct arena *arena, const struct object *object);

static inline const struct patch *patches_at(const struct map *patches, uint64_t site)
{
	return map_get(patches, site, 0);
}

/* The address in the 8 bytes at @field, relocated. 0 if there is none in @object. */
uint64_t object_pointer_at(const struct object *object, uint64_t field);

#endif
