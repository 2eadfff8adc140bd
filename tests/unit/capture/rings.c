// SPDX-License-Identifier: GPL-2.0-only
/* Perf records get from rings, which are made up here, to their reader in the order of time. */
#include "capture/counters/record_queue.h"
#include "capture/counters/ring.h"
#include "support/tap.h"

#define RING_SIZE 1024
#define NR_RINGS 3

struct fake_ring {
	struct perf_ring ring;
	struct perf_event_mmap_page control;
	char data[RING_SIZE];
};

struct tally {
	uint64_t count, last_ns;
	bool is_wrong;
};

static void fake_init(struct fake_ring *fake)
{
	*fake = (struct fake_ring){ { -1, &fake->control, fake->data, RING_SIZE } };
}

/* A sample whose addresses all equal its time. Returns its size. */
static size_t put_sample(struct fake_ring *fake, uint64_t time_ns, bool backward)
{
	union {
		struct perf_sample sample;
		char bytes[sizeof(struct perf_sample) + 5 * sizeof(uint64_t)];
	} record = { .sample = { .time_ns = time_ns, .nr_addrs = time_ns % 6 } };
	size_t size = sizeof(record.sample) + record.sample.nr_addrs * sizeof(uint64_t);
	uint64_t start = fake->control.data_head - (backward ? size : 0);

	record.sample.header = (struct perf_event_header){ PERF_RECORD_SAMPLE, .size = size };
	for (size_t i = 0; i < record.sample.nr_addrs; i++)
		record.sample.addrs[i] = time_ns;
	for (size_t i = 0; i < size; i++)
		fake->data[(start + i) % RING_SIZE] = record.bytes[i];
	fake->control.data_head = backward ? start : start + size;
	return size;
}

static int check_record(const struct perf_event_header *header, void *context)
{
	const struct perf_sample *sample = (const struct perf_sample *)header;
	struct tally *tally = context;

	tally->is_wrong |= sample->time_ns != tally->last_ns + 1;
	for (size_t i = 0; i < sample->nr_addrs; i++)
		tally->is_wrong |= sample->addrs[i] != sample->time_ns;
	tally->last_ns = sample->time_ns;
	tally->count++;
	return 0;
}

static void test_draining(void)
{
	struct record_queue queue __cleanup(record_queue_clear) = {};
	static struct fake_ring fakes[NR_RINGS];
	uint64_t seed = 1, now = 0;
	struct tally tally = {};
	bool on_time = true;

	for (int i = 0; i < NR_RINGS; i++)
		fake_init(&fakes[i]);
	for (int round = 0; round < 200; round++) {
		for (int i = 0; i < 10; i++)
			put_sample(&fakes[next_random(&seed) % NR_RINGS], ++now, false);
		for (int i = 0; i < NR_RINGS; i++)
			ring_drain(&fakes[i].ring, &queue.bytes);
		record_queue_flush(&queue, now - 3, check_record, &tally);
		on_time &= tally.last_ns == now - 3;
	}
	ok(on_time, "records past the given time wait");
	record_queue_flush(&queue, UINT64_MAX, check_record, &tally);
	is_int(tally.count, now, "every record comes once");
	ok(!tally.is_wrong, "whole and in order, also across the end of a ring");
	is_int(fakes[0].control.data_tail, fakes[0].control.data_head,
	       "the kernel gets the room back");
}

static void test_overwriting(void)
{
	struct writer copy __cleanup(writer_clear) = {};
	static struct fake_ring fake;
	size_t size;

	fake_init(&fake);
	size = put_sample(&fake, 1, true);
	ok(!ring_copy_newest(&fake.ring, &copy), "a ring that is not full has overwritten nothing");
	is_int(copy.len, size, "and gives only what was written");
	for (uint64_t time_ns = 2; time_ns <= 100; time_ns++)
		put_sample(&fake, time_ns, true);
	copy.len = 0;
	ok(ring_copy_newest(&fake.ring, &copy), "a full one has");
	is_int(perf_record_time((const void *)copy.data), 100, "and gives the newest record first");
}

int main(void)
{
	test_draining();
	test_overwriting();
	return done_testing();
}
