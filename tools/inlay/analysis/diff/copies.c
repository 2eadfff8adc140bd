// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/diff/copies.h"

#include <errno.h>

#include "util/text/units.h"

/* The first run of @side that is the same as @run, or NULL. */
static const struct run *find_original(const struct diff_side *side, const struct run *run)
{
	uint64_t fingerprint = run->outline.fingerprint;

	for (size_t i = 0; fingerprint && i < side->nr_runs; i++) {
		if (side->runs[i].outline.fingerprint == fingerprint)
			return &side->runs[i];
	}
	return NULL;
}

static bool has_own_run(const struct diff_side *side, const struct diff_side *other)
{
	for (size_t i = 0; i < side->nr_runs; i++) {
		if (!find_original(other, &side->runs[i]))
			return true;
	}
	return false;
}

/* Marks the runs of @side that repeat one of side @home. */
static int mark_side(struct result *result, struct diff_side *side, enum side_id home)
{
	const struct run *first = NULL;
	size_t count = 0;
	char more[48] = "";

	for (struct run *run = side->runs; run < side->runs + side->nr_runs; run++) {
		const struct run *original = find_original(&result->sides[home], run);

		if (run->is_copy || !original || original == run)
			continue;
		if (strlist_add(&side->copies, run->path))
			return -ENOMEM;
		run->is_copy = true;
		first = first ?: run;
		count++;
	}
	if (!count)
		return 0;
	if (count > 1)
		snprintf(more, sizeof(more), "; so it is with %zu more file%s", count - 1,
			 plural(count - 1));
	return result_warn(result, "%s is the same run as %s, and is counted once, in %s%s",
			   first->path, find_original(&result->sides[home], first)->path,
			   side_name(home), more);
}

int copies_mark(struct result *result)
{
	struct diff_side *base = &result->sides[SIDE_BASE], *new = &result->sides[SIDE_NEW];

	if (mark_side(result, base, SIDE_BASE) || mark_side(result, new, SIDE_NEW))
		return -ENOMEM;
	if (has_own_run(new, base))
		return mark_side(result, new, SIDE_BASE);
	if (has_own_run(base, new))
		return mark_side(result, base, SIDE_NEW);
	return result_warn(result, "%s and %s hold the same runs, so nothing can differ",
			   base->path, new->path);
}
