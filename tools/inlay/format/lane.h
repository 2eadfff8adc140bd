/* SPDX-License-Identifier: GPL-2.0-only */
/* A lane gives the records and losses of one CPU in one stream, from its pages in the file. */
#ifndef INLAY_FORMAT_LANE_H
#define INLAY_FORMAT_LANE_H

#include "format/recording.h"

enum lane_item {
	LANE_DRY, /* it has run out of pages, at least for now */
	LANE_RECORD,
	LANE_GAP, /* records are missing from here on */
	LANE_LOST, /* and up to here */
	LANE_FAILED, /* err says why; it is reported */
};

/* Whole pages, or a count and that many compressed chunks of them. */
struct page_extent {
	uint64_t offset, size;
	bool trimmed; /* the last page lacks the zeros at its end */
};

struct lane {
	/* The current item. */
	enum lane_item item;
	struct subbuf_cursor cursor; /* its time and its record, valid until the next step */
	uint64_t nr_lost; /* of a LANE_LOST; 0 if not known */
	int err;

	uint64_t place; /* of the page, or of its compressed chunk, in the file */
	uint64_t nr_records, nr_marked_lost; /* so far */

	enum part_stream stream;
	unsigned int cpu;
	struct cpu_stats stats;
	bool cut; /* its last pages may be missing */
	struct lane_pages *pages;
};

int lane_new(struct recording *recording, enum part_stream stream, unsigned int cpu,
	     struct lane **ret);
/* Accepts NULL. */
void lane_free(struct lane *lane);
DEFINE_RELEASE(lane_release, struct lane *, lane_free)

/* Finds the recording's lane, or adds it. Reports its errors, as at @offset in the file. */
int lane_get(struct recording *recording, enum part_stream stream, uint64_t cpu, uint64_t offset,
	     struct lane **ret);

/* Queues pages. If the file ends inside them, the lane is cut. */
int lane_append(struct lane *lane, struct page_extent extent);
/* The first offset in the file that is still needed, or UINT64_MAX. */
uint64_t lane_needs_from(const struct lane *lane);
/* Makes it dry, with no pages and no history. */
void lane_reset(struct lane *lane);

/* Moves from any item to the next. */
void lane_step(struct lane *lane);

/* The same from a record, and faster. */
static inline void lane_pass_record(struct lane *lane)
{
	if (likely(subbuf_next_short(&lane->cursor)))
		lane->nr_records++;
	else
		lane_step(lane);
}

/* The current record makes no sense: reports it, and goes on as if the rest of the page was lost. */
void lane_skip_damage(struct lane *lane, const char *cause);

#endif
