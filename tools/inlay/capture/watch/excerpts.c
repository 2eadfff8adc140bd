// SPDX-License-Identifier: GPL-2.0-only
#include "capture/watch/excerpts.h"

#include "capture/machine.h"

/* Enough for each kind of record that is kept, and little enough for an event's short header. */
#define MAX_RECORD_SIZE 80

struct excerpt_record {
	uint64_t time_ns;
	uint32_t cpu, size;
	uint8_t data[MAX_RECORD_SIZE];
};

/* The page that is being filled for one CPU. */
struct output {
	struct spool_lane lane;
	uint8_t *page;
	uint32_t len; /* of its data */
	uint64_t last_ns;
	bool was_used;
};

struct excerpts {
	struct subbuf_layout layout;
	struct excerpt_record *ring;
	size_t capacity;
	uint64_t nr_added, nr_written; /* the second: how many were added by the last write */
	uint64_t whole_from_ns;
	struct output *outputs;
	unsigned int nr_cpus;
};

int excerpts_new(const struct subbuf_layout *layout, uint64_t size, struct excerpts **ret)
{
	struct excerpts *excerpts __cleanup(excerpts_release) = calloc(1, sizeof(*excerpts));

	if (!excerpts)
		return -ENOMEM;
	excerpts->layout = *layout;
	excerpts->capacity = max(size / sizeof(*excerpts->ring), 1U);
	excerpts->ring = machine_reserve_memory(excerpts->capacity * sizeof(*excerpts->ring));
	excerpts->outputs = calloc(machine_nr_cpus(), sizeof(*excerpts->outputs));
	if (!excerpts->ring || !excerpts->outputs)
		return -ENOMEM;
	while (excerpts->nr_cpus < machine_nr_cpus()) {
		struct output *output = &excerpts->outputs[excerpts->nr_cpus];

		output->lane = (struct spool_lane){ STREAM_GRAPH, excerpts->nr_cpus++ };
		output->page = calloc(1, layout->page_size);
		if (!output->page)
			return -ENOMEM;
	}
	*ret = take(excerpts);
	return 0;
}

void excerpts_free(struct excerpts *excerpts)
{
	for (unsigned int cpu = 0; cpu < excerpts->nr_cpus; cpu++)
		free(excerpts->outputs[cpu].page);
	free(excerpts->outputs);
	free(excerpts->ring);
	free(excerpts);
}

static struct excerpt_record *record_number(struct excerpts *excerpts, uint64_t number)
{
	return &excerpts->ring[number % excerpts->capacity];
}

void excerpts_add(struct excerpts *excerpts, enum watch_event_type type, unsigned int cpu,
		  uint64_t time_ns, const struct subbuf_cursor *record)
{
	struct excerpt_record *kept;

	if (record->size > MAX_RECORD_SIZE ||
	    (type != WATCH_CALL_ENTRY && type != WATCH_CALL_EXIT && type != WATCH_SWITCH &&
	     type != WATCH_WAKING))
		return;
	kept = record_number(excerpts, excerpts->nr_added++);
	kept->time_ns = time_ns;
	kept->cpu = cpu;
	kept->size = record->size;
	memcpy(kept->data, record->record, record->size);
}

void excerpts_forget(struct excerpts *excerpts, uint64_t until_ns)
{
	excerpts->whole_from_ns = max(excerpts->whole_from_ns, until_ns);
}

static int flush(struct excerpts *excerpts, struct output *output, struct spool *spool)
{
	int err = spool_pages(spool, &output->lane, output->page, excerpts->layout.page_size);

	memset(output->page, 0, excerpts->layout.page_size);
	output->len = 0;
	output->was_used = true;
	return err;
}

/* Tells a reader that calls which are open now may end unseen. */
static int mark_gaps(struct excerpts *excerpts, uint64_t time_ns, struct spool *spool)
{
	int err = 0;

	for (unsigned int cpu = 0; !err && cpu < excerpts->nr_cpus; cpu++) {
		struct output *output = &excerpts->outputs[cpu];

		if (!output->was_used)
			continue;
		store_uint(output->page, time_ns, sizeof(time_ns), excerpts->layout.big_endian);
		subbuf_make_gap(&excerpts->layout, output->page);
		err = flush(excerpts, output, spool);
	}
	return err;
}

static int put_record(struct excerpts *excerpts, const struct excerpt_record *record,
		      struct spool *spool)
{
	struct output *output = &excerpts->outputs[record->cpu];
	int err;

	if (subbuf_add_record(&excerpts->layout, output->page, output->last_ns, record->time_ns,
			      record->data, record->size)) {
		output->last_ns = record->time_ns;
		output->len += record->size;
		return 0;
	}
	err = flush(excerpts, output, spool);
	return err ? err : put_record(excerpts, record, spool);
}

int excerpts_write(struct excerpts *excerpts, uint64_t from_ns, struct spool *spool)
{
	uint64_t oldest = excerpts->nr_added -
			  min(excerpts->nr_added, (uint64_t)excerpts->capacity);
	uint64_t next = excerpts->nr_added;
	int err = 0;

	from_ns = max(from_ns, excerpts->whole_from_ns);
	while (next > max(oldest, excerpts->nr_written) &&
	       record_number(excerpts, next - 1)->time_ns >= from_ns)
		next--;
	if (next == excerpts->nr_added)
		return 0;
	if (next > excerpts->nr_written)
		err = mark_gaps(excerpts, record_number(excerpts, next)->time_ns, spool);
	for (; !err && next < excerpts->nr_added; next++)
		err = put_record(excerpts, record_number(excerpts, next), spool);
	for (unsigned int cpu = 0; !err && cpu < excerpts->nr_cpus; cpu++) {
		if (excerpts->outputs[cpu].len)
			err = flush(excerpts, &excerpts->outputs[cpu], spool);
	}
	excerpts->nr_written = next;
	return err;
}
