// SPDX-License-Identifier: GPL-2.0-only
/* Which of the function tracer's pages are kept, and how the others are accounted for. */
#include "capture/recorder/thinning.h"

#include "input/binary/pairing.h"
#include "support/tap.h"
#include "trace/cpu_stats.h"

#define NR_ENTRIES 500

static bool has_entry_near(const uint64_t *entries, uint64_t start, uint64_t end)
{
	for (size_t i = 0; i < NR_ENTRIES; i++) {
		if (entries[i] >= start && entries[i] <= end + THINNING_REACH_NS)
			return true;
	}
	return false;
}

static void test_against_search(void)
{
	struct thinning thinning __cleanup(thinning_clear) = {};
	uint64_t entries[NR_ENTRIES], seed = 1, time = 0;
	size_t nr_noted = 0, nr_wrong = 0, nr_dropped = 0;

	for (size_t i = 0; i < NR_ENTRIES; i++)
		entries[i] = time += next_random(&seed) % (4 * THINNING_REACH_NS);
	for (uint64_t start = 0, end; start < time; start = end + 1) {
		uint64_t known;
		bool wanted;

		end = start + next_random(&seed) % (THINNING_REACH_NS / 2);
		known = end + THINNING_REACH_NS * (1 + next_random(&seed) % 9);
		while (nr_noted < NR_ENTRIES && entries[nr_noted] <= known)
			thinning_note_entry(&thinning, entries[nr_noted++]);
		wanted = thinning_wants(&thinning, start, end, known);
		nr_wrong += wanted != has_entry_near(entries, start, end);
		nr_dropped += !wanted;
	}
	ok(!nr_wrong && nr_dropped, "a page is kept exactly when an entry is within reach");
	ok(thinning_wants(&thinning, time + 1, time + 2, time + 3), "or may yet come");
}

/*
 * Each page holds one record of the same function, whose site is its number. One in ten has an
 * entry, which comes before the next page, and now and then far too late.
 */
static void test_pairing(void)
{
	struct thinning thinning __cleanup(thinning_clear) = {};
	struct pending_sites *pending __cleanup(memory_release) = NULL;
	size_t nr_wrong = 0, nr_missed = 0, nr_refused = 0;
	uint64_t seed = 1, stretch = 1;

	for (uint64_t site = 1; site <= 10 * NR_ENTRIES; site++) {
		struct site_record record = { 1, site * 4 * THINNING_REACH_NS, stretch, site };
		bool has_entry = next_random(&seed) % 10 == 0, late = next_random(&seed) % 4 == 0;
		struct site_record entry = { 1, record.time + (late ? 2 * THINNING_REACH_NS : 1) };
		enum thinning_fate fate;
		uint64_t found;

		if (has_entry)
			thinning_note_entry(&thinning, entry.time);
		fate = thinning_decide(&thinning, thinning_wants(&thinning, record.time,
								 record.time, UINT64_MAX));
		if (fate == THINNING_KEEP)
			pairing_offer(&pending, 0, &record);
		entry.stretch = stretch += fate == THINNING_MARK;
		if (!has_entry)
			continue;
		found = pairing_take(pending, 0, &entry);
		nr_wrong += found && found != site;
		nr_missed += !found && !late;
		nr_refused += !found && late;
	}
	ok(!nr_wrong && nr_refused, "an entry whose record was dropped does not take an older one");
	is_int(nr_missed, 0, "and one within reach gets its own");
}

static void test_stats(void)
{
	static const char stats[] = "entries: 1\noverrun: 20\ncommit overrun: 300\n"
				    "dropped events: 4000\nread events: 50\n";
	struct writer out __cleanup(writer_clear) = {};

	is_int(cpu_stats_overflow(stats), 4320, "each kind of overflow is counted once");
	cpu_stats_discount(&out, stats, 8);
	is_int(cpu_stats_get(writer_string(&out), "read events"), 42,
	       "skipped records are not read");
	is_int(cpu_stats_overflow(out.data), 4320, "nor lost");
}

int main(void)
{
	test_against_search();
	test_pairing();
	test_stats();
	return done_testing();
}
