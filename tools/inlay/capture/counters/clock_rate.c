// SPDX-License-Identifier: GPL-2.0-only
#include "capture/counters/clock_rate.h"

#include <inttypes.h>
#include <math.h>
#include <sched.h>
#include <string.h>

#include "util/clock.h"
#include "util/compiler.h"

#define PROBE_NS (10 * NSEC_PER_MSEC)

double clock_rate_probe(const struct pmus *pmus)
{
	int fd __cleanup(fd_release) = cpu_event_open(pmus, counter_type_find("cycles"),
						      (struct perf_event_attr){}, 0, sched_getcpu(),
						      0);
	uint64_t end_ns = clock_now_ns() + PROBE_NS;
	struct counter_reading reading;

	if (fd < 0)
		return 0;
	while (clock_now_ns() < end_ns)
		;
	reading = cpu_event_read(fd);
	return reading.count ? (double)reading.running_ns / reading.count : 0;
}

static double tick_ns(void)
{
	return (double)NSEC_PER_SEC / sysconf(_SC_CLK_TCK);
}

/* The kernel measures idle time, while it only samples the kinds of busy time at each tick. */
int64_t clock_rate_busy_ns(const char *stat, const struct idset *cpus, uint64_t now_ns)
{
	int64_t busy_ns = 0;

	for (const char *line = stat; (line = strstr(line, "\ncpu")); line++) {
		uint64_t idle, iowait, steal;
		unsigned int cpu;

		/* NOLINTNEXTLINE(cert-err34-c): the kernel wrote the numbers. */
		if (sscanf(line, " cpu%u %*u %*u %*u %" SCNu64 " %" SCNu64 " %*u %*u %" SCNu64,
			   &cpu, &idle, &iowait, &steal) == 4 &&
		    idset_has(cpus, cpu))
			busy_ns += now_ns - (uint64_t)((idle + iowait + steal) * tick_ns());
	}
	return busy_ns;
}

double clock_rate_correct(double probed, uint64_t nr_cycles, int64_t busy_ns, unsigned int nr_cpus)
{
	double error_ns = tick_ns() * sqrt(nr_cpus);

	if (!nr_cycles || busy_ns < error_ns)
		return probed;
	return min(max(probed, (busy_ns - error_ns) / nr_cycles), (busy_ns + error_ns) / nr_cycles);
}
