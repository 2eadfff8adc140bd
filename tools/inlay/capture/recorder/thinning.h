/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The function tracer knows neither -G nor a depth limit, and can record thousands of times what
 * the graph does. Only its records just before an entry of the graph are of use, so this keeps
 * track of when there were entries on one CPU. A zeroed thinning knows of none.
 */
#ifndef INLAY_CAPTURE_RECORDER_THINNING_H
#define INLAY_CAPTURE_RECORDER_THINNING_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "util/clock.h"

/* How long before its entry a function record may be: an interrupt can come between the two. */
#define THINNING_REACH_NS NSEC_PER_MSEC

struct thinning {
	struct time_span *spans;
	size_t first, count, capacity;
	unsigned int nr_unwanted; /* pages in a row, as far as that matters */
};

enum thinning_fate {
	THINNING_KEEP,
	THINNING_MARK, /* drop its records, and leave the mark of a gap */
	THINNING_DROP,
};

/* Entries come in time order. Returns 0 or -ENOMEM. */
int thinning_note_entry(struct thinning *thinning, uint64_t time);
/*
 * Whether function records from @start to @end may belong to an entry, given that all entries up
 * to @known_until were noted. Ask in time order.
 */
bool thinning_wants(struct thinning *thinning, uint64_t start, uint64_t end, uint64_t known_until);
/* What to do with the next page. */
enum thinning_fate thinning_decide(struct thinning *thinning, bool wanted);
void thinning_clear(struct thinning *thinning);

#endif
