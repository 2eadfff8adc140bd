// SPDX-License-Identifier: GPL-2.0-only
#include "output/graph/reorder.h"

#include <errno.h>

static size_t end_of_run(const struct ordered_line *lines, size_t start, size_t count)
{
	while (start + 1 < count && lines[start].serial <= lines[start + 1].serial)
		start++;
	return min(start + 1, count);
}

/* Merges each pair of sorted runs. Returns how many runs that leaves. */
static size_t merge_runs(const struct ordered_line *from, struct ordered_line *to, size_t count)
{
	size_t nr_runs = 0;

	for (size_t left = 0; left < count; nr_runs++) {
		size_t middle = end_of_run(from, left, count), right = middle;
		size_t end = end_of_run(from, middle, count);

		while (left < middle || right < end) {
			bool left_first = right == end || (left < middle &&
							   from[left].serial <= from[right].serial);

			*to++ = from[left_first ? left++ : right++];
		}
		left = end;
	}
	return nr_runs;
}

/* qsort() is not stable, and would not profit from the long runs that each task gives. */
static int sort(struct reorder *reorder)
{
	struct ordered_line *spare = reallocarray(NULL, reorder->capacity, sizeof(*spare));
	size_t nr_runs;

	if (!spare)
		return -ENOMEM;
	do {
		struct ordered_line *merged = spare;

		nr_runs = merge_runs(reorder->lines, merged, reorder->count);
		spare = reorder->lines;
		reorder->lines = merged;
	} while (nr_runs > 1);
	free(spare);
	reorder->unsorted = false;
	return 0;
}

/* Drops the first @nr_done lines, and packs the text of the others. */
static int keep_rest(struct reorder *reorder, size_t nr_done)
{
	struct writer rest __cleanup(writer_clear) = {};

	reorder->count -= nr_done;
	for (size_t i = 0; i < reorder->count; i++) {
		struct ordered_line *line = &reorder->lines[i];

		*line = line[nr_done];
		writer_bytes(&rest, reorder->text.data + line->offset, line->len);
		line->offset = rest.len - line->len;
	}
	reorder->text.len = 0;
	writer_bytes(&reorder->text, rest.data, rest.len);
	reorder->next_offset = reorder->text.len;
	return rest.err;
}

int reorder_drain(struct reorder *reorder, uint64_t serial,
		  int (*take_line)(const struct ordered_line *line, const char *text,
				   void *context),
		  void *context)
{
	int err = reorder->unsorted ? sort(reorder) : 0;
	size_t nr_done = 0;

	for (; !err && nr_done < reorder->count && reorder->lines[nr_done].serial < serial;
	     nr_done++) {
		const struct ordered_line *line = &reorder->lines[nr_done];

		err = take_line(line, reorder->text.data + line->offset, context);
	}
	return err || !nr_done ? err : keep_rest(reorder, nr_done);
}

void reorder_clear(struct reorder *reorder)
{
	writer_clear(&reorder->text);
	free(reorder->lines);
	*reorder = (struct reorder){};
}
