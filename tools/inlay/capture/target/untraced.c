// SPDX-License-Identifier: GPL-2.0-only
#include "capture/target/untraced.h"

#include <inttypes.h>

#include "capture/target/workload.h"
#include "capture/counters/counter.h"
#include "trace/facts.h"
#include "util/clock.h"
#include "util/log.h"

static const char *const counter_names[] = {
	"cycles:k",   "instructions:k", "cache-misses:k",
	"task-clock", "page-faults",	"context-switches",
};

struct counter_set {
	struct counter *items[ARRAY_SIZE(counter_names)]; /* NULL if the machine lacks it */
};

static void counter_set_clear(struct counter_set *counters)
{
	for (size_t i = 0; i < ARRAY_SIZE(counter_names); i++)
		counter_free(counters->items[i]);
}

static void open_counters(struct counter_set *counters, pid_t pid)
{
	struct pmus pmus __cleanup(pmus_clear) = {};
	int err = pmus_read(&pmus, "/sys");

	if (err) {
		log_debug("cannot list the PMUs: %s", strerror(-err));
		pmus_clear(&pmus);
		pmus.partial = true;
	}
	for (size_t i = 0; i < ARRAY_SIZE(counter_names); i++) {
		err = counter_open(counter_names[i], &pmus, pid, &counters->items[i]);
		if (err)
			log_debug("no counter %s: %s", counter_names[i], strerror(-err));
	}
}

static int set_number(struct trace_info *info, const char *key, uint64_t value)
{
	char text[24];

	snprintf(text, sizeof(text), "%" PRIu64, value);
	return trace_info_set_fact(info, key, text);
}

static uint64_t timeval_ns(struct timeval time)
{
	return time.tv_sec * NSEC_PER_SEC + time.tv_usec * NSEC_PER_USEC;
}

static int store_counters(const struct counter_set *counters, struct trace_info *info)
{
	for (size_t i = 0; i < ARRAY_SIZE(counter_names); i++) {
		uint64_t count;
		char key[64];

		if (!counters->items[i] || counter_read(counters->items[i], &count))
			continue;
		snprintf(key, sizeof(key), FACT_UNTRACED_COUNTER "%s", counter_names[i]);
		if (set_number(info, key, count))
			return -ENOMEM;
	}
	return 0;
}

int untraced_run(char **argv, struct trace_info *info)
{
	struct workload *workload __cleanup(workload_release) = NULL;
	struct counter_set counters __cleanup(counter_set_clear) = {};
	int status, err = workload_spawn(argv[0], argv, true, &workload);
	uint64_t start_ns, wall_ns;
	struct rusage usage;

	if (err)
		return err;
	open_counters(&counters, workload_pid(workload));
	start_ns = clock_now_ns();
	err = workload_run(workload, NULL);
	if (err)
		return err;
	status = workload_wait(workload, &usage);
	wall_ns = clock_now_ns() - start_ns;
	if (status < 0)
		return status;

	if (set_number(info, FACT_UNTRACED_EXIT_STATUS, status) ||
	    set_number(info, FACT_UNTRACED_WALL_NS, wall_ns) ||
	    set_number(info, FACT_UNTRACED_SYSTEM_NS, timeval_ns(usage.ru_stime)) ||
	    set_number(info, FACT_UNTRACED_USER_NS, timeval_ns(usage.ru_utime)))
		return -ENOMEM;
	return store_counters(&counters, info);
}
