// SPDX-License-Identifier: GPL-2.0-only
#include "capture/recorder/thinning.h"

#include <errno.h>
#include <string.h>

#include "util/compiler.h"
#include "util/containers/array.h"

struct time_span {
	uint64_t start, end;
};

int thinning_note_entry(struct thinning *thinning, uint64_t time)
{
	struct time_span span = { time - min(time, THINNING_REACH_NS), time };

	if (thinning->count > thinning->first) {
		struct time_span *last = &thinning->spans[thinning->count - 1];

		if (last->end >= span.start) {
			last->end = max(last->end, time);
			return 0;
		}
	}
	if (thinning->first > thinning->count / 2) {
		thinning->count -= thinning->first;
		memmove(thinning->spans, thinning->spans + thinning->first,
			thinning->count * sizeof(span));
		thinning->first = 0;
	}
	if (array_reserve(&thinning->spans, &thinning->capacity, thinning->count + 1))
		return -ENOMEM;
	thinning->spans[thinning->count++] = span;
	return 0;
}

bool thinning_wants(struct thinning *thinning, uint64_t start, uint64_t end, uint64_t known_until)
{
	while (thinning->first < thinning->count && thinning->spans[thinning->first].end < start)
		thinning->first++;
	if (end + THINNING_REACH_NS > known_until)
		return true;
	return thinning->first < thinning->count && thinning->spans[thinning->first].start <= end;
}

/*
 * An entry that was held up beyond the reach loses its record. Without a gap it would take the last
 * one that was kept, which may be of the same function and another site. A gap starts at the record
 * before it, so one more page is kept: no entry waits for the last record of that.
 */
enum thinning_fate thinning_decide(struct thinning *thinning, bool wanted)
{
	thinning->nr_unwanted = wanted ? 0 : min(thinning->nr_unwanted + 1, 3U);
	if (thinning->nr_unwanted <= 1)
		return THINNING_KEEP;
	return thinning->nr_unwanted == 2 ? THINNING_MARK : THINNING_DROP;
}

void thinning_clear(struct thinning *thinning)
{
	free(thinning->spans);
	*thinning = (struct thinning){};
}
