// SPDX-License-Identifier: GPL-2.0-only
/*
 * The threads share only a ring of parcels and the interned names. All else that reading changes,
 * the info and the messages, travels in the parcel, so no result depends on which thread is faster.
 */
#include "input/ahead.h"

#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>

#include "util/containers/array.h"
#include "util/io/writer.h"
#include "util/log.h"

/* Enough to make a wake-up rare, and little enough to stay in the CPUs' caches. */
#define PARCEL_EVENTS 1024
#define NR_PARCELS 8
#define STACK_SIZE ((size_t)1 << 20)

struct parcel {
	struct event *events;
	size_t count, capacity;
	struct trace_info info; /* a shallow copy, from after the events were read */
	uint64_t bytes_done;
	struct writer messages;
	int result; /* of the last source_read(): the parcel is the last unless this is positive */
};

struct ahead {
	struct source source;
	struct source *inner;
	bool started, threaded;
	struct writer unsaid; /* from before a rewind; the source will not repeat them */
	struct parcel *current; /* the one whose events were handed out last */

	pthread_t thread;
	pthread_mutex_t lock;
	pthread_cond_t changed;
	uint64_t nr_filled, nr_returned;
	bool cancelled;

	struct parcel parcels[NR_PARCELS];
};

static struct ahead *ahead_of(struct source *source)
{
	return container_of(source, struct ahead, source);
}

static int add_batch(struct source *inner, struct parcel *parcel)
{
	const struct event *events;
	int count = source_read(inner, &events);

	if (count <= 0)
		return count;
	if (array_reserve(&parcel->events, &parcel->capacity, parcel->count + count))
		return -ENOMEM;
	memcpy(parcel->events + parcel->count, events, count * sizeof(*events));
	parcel->count += count;
	return count;
}

/* Returns whether more may follow. */
static bool fill_parcel(struct source *inner, struct parcel *parcel)
{
	parcel->count = 0;
	log_hold(&parcel->messages);
	do
		parcel->result = add_batch(inner, parcel);
	while (parcel->result > 0 && parcel->count < PARCEL_EVENTS);
	log_hold(NULL);
	parcel->info = inner->info;
	parcel->bytes_done = inner->bytes_done;
	return parcel->result > 0;
}

/* Hands over @nr_filled parcels in all. Returns whether to fill another. */
static bool await_room(struct ahead *ahead, uint64_t nr_filled, bool more)
{
	pthread_mutex_lock(&ahead->lock);
	ahead->nr_filled = nr_filled;
	if (!more || nr_filled - ahead->nr_returned == NR_PARCELS / 2)
		pthread_cond_signal(&ahead->changed);
	while (more && !ahead->cancelled && nr_filled - ahead->nr_returned == NR_PARCELS)
		pthread_cond_wait(&ahead->changed, &ahead->lock);
	more &= !ahead->cancelled;
	pthread_mutex_unlock(&ahead->lock);
	return more;
}

static void *run_reader(void *context)
{
	struct ahead *ahead = context;
	uint64_t nr_filled = 0;
	bool more;

	do
		more = fill_parcel(ahead->inner, &ahead->parcels[nr_filled++ % NR_PARCELS]);
	while (await_room(ahead, nr_filled, more));
	return NULL;
}

/* Each thread wakes the other only when half of the ring is ready for it. */
static struct parcel *next_parcel(struct ahead *ahead)
{
	if (!ahead->threaded) {
		fill_parcel(ahead->inner, ahead->parcels);
		return ahead->parcels;
	}
	pthread_mutex_lock(&ahead->lock);
	ahead->nr_returned += !!ahead->current;
	if (ahead->nr_filled - ahead->nr_returned == NR_PARCELS / 2)
		pthread_cond_signal(&ahead->changed);
	while (ahead->nr_filled == ahead->nr_returned)
		pthread_cond_wait(&ahead->changed, &ahead->lock);
	pthread_mutex_unlock(&ahead->lock);
	return &ahead->parcels[ahead->nr_returned % NR_PARCELS];
}

/* Without a thread all works the same, only slower. */
static void start(struct ahead *ahead)
{
	pthread_attr_t attributes;
	sigset_t all, before;

	ahead->started = true;
	log_release(&ahead->unsaid);
	if (pthread_attr_init(&attributes))
		return;
	/* The defaults for a thread's stack and heap would take 136 MiB of address space. */
	pthread_attr_setstacksize(&attributes, STACK_SIZE);
#ifdef M_ARENA_MAX
	mallopt(M_ARENA_MAX, 1);
#endif
	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, &before);
	ahead->threaded = !pthread_create(&ahead->thread, &attributes, run_reader, ahead);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	pthread_attr_destroy(&attributes);
}

static void stop(struct ahead *ahead)
{
	if (ahead->threaded) {
		pthread_mutex_lock(&ahead->lock);
		ahead->cancelled = true;
		pthread_cond_signal(&ahead->changed);
		pthread_mutex_unlock(&ahead->lock);
		pthread_join(ahead->thread, NULL);
	}
	ahead->started = ahead->threaded = ahead->cancelled = false;
	ahead->nr_filled = ahead->nr_returned = 0;
	ahead->current = NULL;
}

static int ahead_read(struct source *source, const struct event **events)
{
	struct ahead *ahead = ahead_of(source);
	struct parcel *parcel = ahead->current;

	if (!ahead->started)
		start(ahead);
	do {
		/* Only now: an error must not be told of if the events before it fail first. */
		if (parcel)
			log_release(&parcel->messages);
		if (parcel && parcel->result <= 0)
			return parcel->result;
		ahead->current = parcel = next_parcel(ahead);
		source->info = parcel->info;
		source->bytes_done = parcel->bytes_done;
	} while (!parcel->count);
	*events = parcel->events;
	return parcel->count;
}

static int ahead_read_sample(struct source *source, struct sample *ret)
{
	return source_read_sample(ahead_of(source)->inner, ret);
}

static int ahead_read_spike(struct source *source, struct arena *arena, struct spike *ret)
{
	const struct source_ops *ops = ahead_of(source)->inner->ops;

	return ops->read_spike ? ops->read_spike(ahead_of(source)->inner, arena, ret) : 0;
}

static int ahead_rewind(struct source *source)
{
	struct ahead *ahead = ahead_of(source);
	uint64_t oldest = ahead->nr_returned;
	int err;

	stop(ahead);
	for (size_t i = 0; i < NR_PARCELS; i++) {
		struct parcel *parcel = &ahead->parcels[(oldest + i) % NR_PARCELS];

		/* An error will come again, if the next pass gets that far. */
		if (parcel->result >= 0)
			writer_bytes(&ahead->unsaid, parcel->messages.data, parcel->messages.len);
		writer_clear(&parcel->messages);
	}
	err = source_rewind(ahead->inner);
	source->info = ahead->inner->info;
	return err;
}

static void ahead_free(struct source *source)
{
	struct ahead *ahead = ahead_of(source);

	stop(ahead);
	for (size_t i = 0; i < NR_PARCELS; i++) {
		writer_clear(&ahead->parcels[i].messages);
		free(ahead->parcels[i].events);
	}
	writer_clear(&ahead->unsaid);
	source_free(ahead->inner);
	free(ahead);
}

int source_read_ahead(struct source **source)
{
	static const struct source_ops ops = { ahead_read, ahead_rewind, ahead_free,
					       ahead_read_sample, ahead_read_spike };
	enum trace_format format = (*source)->info.format;
	struct ahead *ahead;

	/* A stream must not wait for a parcel to fill, and a .part moves its info's arrays. */
	if ((*source)->is_stream || (format != FORMAT_TEXT && format != FORMAT_TRACE_DAT) ||
	    (*source)->info.content & TRACE_SAMPLES_ONLY)
		return 0;
	ahead = malloc(sizeof(*ahead));
	if (!ahead)
		return -ENOMEM;
	*ahead = (struct ahead){ .source = **source,
				 .inner = *source,
				 .lock = PTHREAD_MUTEX_INITIALIZER,
				 .changed = PTHREAD_COND_INITIALIZER };
	ahead->source.ops = &ops;
	*source = &ahead->source;
	return 0;
}
