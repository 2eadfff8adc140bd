// SPDX-License-Identifier: GPL-2.0-only
/* Reading ahead must change nothing but the speed, whichever thread is the slower. */
#include "input/ahead.h"

#include <inttypes.h>
#include <sys/mman.h>

#include "support/tap.h"
#include "util/containers/intern.h"
#include "util/io/file.h"
#include "util/io/writer.h"
#include "util/log.h"

#define MAX_BATCH 1500
#define NR_EVENTS 50000
#define WARNING_PERIOD 20000

/* Counts up to @end in batches of any size. It names each event, and warns now and then. */
struct counter {
	struct source source;
	uint64_t next, end, seed;
	int result; /* at the end */
	bool slow;
	struct event events[MAX_BATCH];
};

static const char *name_of(uint64_t place)
{
	return intern_bytes(&place, sizeof(place));
}

static int counter_read(struct source *source, const struct event **events)
{
	struct counter *counter = container_of(source, struct counter, source);
	int count = min(1 + next_random(&counter->seed) % MAX_BATCH, counter->end - counter->next);

	if (!count)
		return counter->result ? log_fail(counter->result, "broken") : 0;
	if (counter->slow)
		usleep(200);
	for (int i = 0; i < count; i++, counter->next++) {
		counter->events[i] = (struct event){ .place = counter->next,
						     .comm = name_of(counter->next) };
		if (counter->next % WARNING_PERIOD == 1)
			log_warning("at %" PRIu64, counter->next);
	}
	log_debug("not asked for");
	source->info.nr_unknown_lines = source->bytes_done = counter->next;
	*events = counter->events;
	return count;
}

static int counter_rewind(struct source *source)
{
	container_of(source, struct counter, source)->next = 0;
	return 0;
}

static void counter_free(struct source *source)
{
	free(container_of(source, struct counter, source));
}

static struct source *open_counter(uint64_t end, int result, bool slow)
{
	static const struct source_ops ops = { counter_read, counter_rewind, counter_free };
	struct counter *counter = must(calloc(1, sizeof(*counter)));
	struct source *source = &counter->source;

	source->ops = &ops;
	source->info.format = FORMAT_TEXT;
	counter->end = counter->seed = end;
	counter->result = result;
	counter->slow = slow;
	return must(source_read_ahead(&source) || source == &counter->source ? NULL : source);
}

/* Reads at least @limit events. Returns how many were as they must be, or the source's error. */
static int64_t consume(struct source *source, uint64_t limit, bool slow)
{
	const struct event *events;
	uint64_t next = 0;
	int count = 0;

	while (next < limit && (count = source_read(source, &events)) > 0) {
		if (slow)
			usleep(200);
		for (int i = 0; i < count; i++, next++)
			if (events[i].place != next || events[i].comm != name_of(next))
				return next;
		if (source->info.nr_unknown_lines != next || source->bytes_done != next)
			return -ESTALE;
	}
	return count < 0 ? count : (int64_t)next;
}

/* Checks what went to standard error since the last call. */
static void said(const char *want, const char *name)
{
	char *text __cleanup(memory_release) = NULL;

	file_read_all("/proc/self/fd/2", &text);
	if (!ok(strcmp(text ?: "", want) == 0, "%s", name))
		printf("# got: %s\n", text ?: "");
	if (ftruncate(STDERR_FILENO, 0) || lseek(STDERR_FILENO, 0, SEEK_SET))
		abort();
}

#define WARNINGS "inlay: warning: at 1\ninlay: warning: at 20001\ninlay: warning: at 40001\n"

static void test_pace(bool slow_reader)
{
	struct source *source __cleanup(source_release) = open_counter(NR_EVENTS, 0, slow_reader);

	is_int(consume(source, UINT64_MAX, !slow_reader), NR_EVENTS,
	       slow_reader ? "a slow reader's events and info arrive in order" :
			     "so do a fast one's");
	said(WARNINGS, "and so do its messages");
	is_int(consume(source, UINT64_MAX, false), 0, "the end stays the end");
}

static void test_every_length(void)
{
	enum log_level level = log_set_level(LOG_SILENT);
	uint64_t end = 0;

	for (; end < NR_EVENTS / 2; end += 251) {
		struct source *source __cleanup(source_release) = open_counter(end, 0, false);

		if (consume(source, UINT64_MAX, false) != (int64_t)end)
			break;
	}
	ok(end >= NR_EVENTS / 2, "an input may end anywhere in the ring");
	log_set_level(level);
}

static void test_errors(void)
{
	struct source *source = open_counter(NR_EVENTS, -EBADMSG, false);

	is_int(consume(source, UINT64_MAX, false), -EBADMSG, "an error follows the events");
	said(WARNINGS "inlay: broken\n", "with its message");
	source_free(source);

	source = open_counter(1, -EBADMSG, false);
	is_int(consume(source, 1, false), 1, "the event before an error is handed over");
	source_rewind(source);
	source_free(source);
	said("", "who stops there hears nothing of the error, even at a rewind");
}

static void test_rewind(void)
{
	struct source *source __cleanup(source_release) = open_counter(NR_EVENTS, 0, false);

	consume(source, 1, true);
	is_int(source_rewind(source) ?: consume(source, UINT64_MAX, false), NR_EVENTS,
	       "a rewind in the middle starts afresh");
	said("inlay: warning: at 1\n" WARNINGS, "and loses no warning that is given only once");
}

int main(void)
{
	if (dup2(memfd_create("stderr", 0), STDERR_FILENO) < 0)
		return 1;
	test_pace(true);
	test_pace(false);
	test_every_length();
	test_errors();
	test_rewind();
	return done_testing();
}
