/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What a reference in a trace can mean, judged by the reference alone. Recordings store these, and
 * not the choices made among them, which depend on the calls around it.
 */
#ifndef INLAY_SYMBOLS_CANDIDATES_H
#define INLAY_SYMBOLS_CANDIDATES_H

#include "symbols/kernel.h"

struct site_candidate {
	const struct place *place;
	size_t twin; /* the first candidate that is another copy of the same source, or itself */
};

struct site_candidates {
	const struct site_ref *site;
	size_t count;
	struct site_candidate items[];
};

struct func_candidates {
	const struct func_ref *func;
	size_t count;
	const struct symbol *items[];
};

/* Both allocate in @arena. The first also checks sizes, and so may fail with -ESTALE. */
int candidates_of_site(struct kernel *kernel, const struct site_ref *site, struct arena *arena,
		       struct site_candidates **ret);
int candidates_of_func(struct kernel *kernel, const struct func_ref *func, struct arena *arena,
		       struct func_candidates **ret);

#endif
