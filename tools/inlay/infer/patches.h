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

struct patches {
	struct map by_site;
	struct arena arena;
};

/* Fills a zeroed @patches, which the caller clears even after -ENOMEM, the only error. */
int patches_read(struct patches *patches, const struct object *object);
void patches_clear(struct patches *patches);

static inline const struct patch *patches_at(const struct patches *patches, uint64_t site)
{
	return map_get(&patches->by_site, site, 0);
}

/* The address in the 8 bytes at @field, relocated. 0 if there is none in @object. */
uint64_t object_pointer_at(const struct object *object, uint64_t field);

#endif
