// SPDX-License-Identifier: GPL-2.0-only
/* From /proc/stat and counted cycles to the length of a cycle. */
#include "capture/counters/clock_rate.h"

#include <math.h>

#include "support/tap.h"
#include "util/clock.h"

static const char before[] = "cpu  9 9 9 9 9 9 9 9 0 0\n"
			     "cpu0 1 0 1 1000 10 0 0 5 0 0\n"
			     "cpu1 1 0 1 2000 0 0 0 0 0 0\n"
			     "cpu12 1 0 1 3000 0 0 0 0 0 0\n"
			     "intr 1 2 3\n";
static const char after[] = "cpu  99 99 99 99 99 99 99 99 0 0\n"
			    "cpu0 7 0 7 1020 15 0 0 10 0 0\n"
			    "cpu1 7 0 7 2000 0 0 0 0 0 0\n"
			    "cpu12 1 0 1 3090 0 0 0 0 0 0\n"
			    "intr 4 5 6\n";

int main(void)
{
	struct idset cpus __cleanup(idset_clear) = {};
	const int64_t second = NSEC_PER_SEC;

	idset_parse(&cpus, "0,12", 16);
	is_int(clock_rate_busy_ns(after, &cpus, 101 * second) -
		       clock_rate_busy_ns(before, &cpus, 100 * second),
	       800 * NSEC_PER_MSEC, "a chosen CPU is busy unless it idles, waits or is robbed");

	is_int(lround(1000 * clock_rate_correct(0.25, 4 * second, second + 5 * NSEC_PER_MSEC, 1)),
	       250, "the probe stands where the run agrees with it");
	is_int(lround(1000 * clock_rate_correct(0.25, 2 * second, second, 1)), 495,
	       "a run on a slower clock corrects it");
	is_int(lround(1000 * clock_rate_correct(1, 2 * second, second, 4)), 510,
	       "as does one on a faster clock");
	is_int(lround(1000 * clock_rate_correct(0.25, 1000, 1000, 1)), 250,
	       "a run that is too short to tell does not");
	return done_testing();
}
