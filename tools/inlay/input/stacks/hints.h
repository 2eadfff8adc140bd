/* SPDX-License-Identifier: GPL-2.0-only */
/* Names that tell a kernel stack from a user stack, where there is no address to tell by. */
#ifndef INLAY_INPUT_STACKS_HINTS_H
#define INLAY_INPUT_STACKS_HINTS_H

enum side_hint {
	HINT_NONE,
	HINT_KERNEL, /* where a kernel stack starts */
	HINT_USER, /* where a user stack starts, or a name that no C function has */
};

enum side_hint hint_of(const char *name);

#endif
