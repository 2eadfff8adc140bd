// SPDX-License-Identifier: GPL-2.0-only
#include "capture/counters/record_queue.h"

#include <errno.h>

#include "util/containers/array.h"

struct queued_record {
	uint64_t time_ns;
	const struct perf_event_header *record;
};

static int time_order(const void *left, const void *right)
{
	const struct queued_record *a = left, *b = right;

	if (a->time_ns != b->time_ns)
		return compare(a->time_ns, b->time_ns);
	return compare(a->record, b->record);
}

/* Lists the records that are due, and copies the others aside. Returns how many are due. */
static ssize_t divide(struct record_queue *queue, uint64_t until_ns)
{
	const struct perf_event_header *record;
	size_t count = 0;

	for (size_t at = 0; at < queue->bytes.len; at += record->size) {
		uint64_t time_ns;

		record = (const void *)(queue->bytes.data + at);
		time_ns = perf_record_time(record);
		if (time_ns > until_ns) {
			writer_bytes(&queue->later, record, record->size);
			continue;
		}
		if (array_reserve(&queue->order, &queue->capacity, count + 1))
			return -ENOMEM;
		queue->order[count++] = (struct queued_record){ time_ns, record };
	}
	return count;
}

int record_queue_flush(struct record_queue *queue, uint64_t until_ns,
		       int (*visit)(const struct perf_event_header *record, void *context),
		       void *context)
{
	ssize_t count = queue->bytes.err ? -ENOMEM : divide(queue, until_ns);

	if (count < 0 || queue->later.err)
		return -ENOMEM;
	array_sort(queue->order, count, sizeof(*queue->order), time_order);
	for (ssize_t i = 0; i < count; i++) {
		int err = visit(queue->order[i].record, context);

		if (err)
			return err;
	}
	queue->bytes.len = 0;
	writer_bytes(&queue->bytes, queue->later.data, queue->later.len);
	queue->later.len = 0;
	return 0;
}

void record_queue_clear(struct record_queue *queue)
{
	writer_clear(&queue->bytes);
	writer_clear(&queue->later);
	free(queue->order);
}
