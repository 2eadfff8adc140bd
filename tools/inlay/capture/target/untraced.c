// SPDX-License-Identifier: GPL-2.0-only
#include "capture/target/untraced.h"

#include <inttypes.h>

#include "capture/counters/counter.h"
#include "trace/facts.h"
#include "util/clock.h"
#include "util/log.h"

static const char *const counter_names[] = {
	"cycles:k",   "instructions:k", "cache-misses:k",
	"task-clock", "page-faults",	"context-switches",
};

struct untraced_meter {
	struct workload *workload;
	struct counter *counters[ARRAY_SIZE(counter_names)]; /* NULL if the machine lacks it */
	uint64_t start_ns, end_ns;
};

DEFINE_RELEASE(untraced_meter_release, struct untraced_meter *, untraced_meter_free)

static void open_counters(struct untraced_meter *meter, pid_t pid)
{
	struct pmus pmus __cleanup(pmus_clear) = {};
	int err = pmus_read(&pmus, "/sys");

	if (err) {
		log_debug("cannot list the PMUs: %s", strerror(-err));
		pmus_clear(&pmus);
		pmus.partial = true;
	}
	for (size_t i = 0; i < ARRAY_SIZE(counter_names); i++) {
		err = counter_open(counter_names[i], &pmus, pid, &meter->counters[i]);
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

static int store_counters(const struct untraced_meter *meter, struct trace_info *info)
{
	for (size_t i = 0; i < ARRAY_SIZE(counter_names); i++) {
		uint64_t count;
		char key[64];

		if (!meter->counters[i] || counter_read(meter->counters[i], &count))
			continue;
		snprintf(key, sizeof(key), FACT_UNTRACED_COUNTER "%s", counter_names[i]);
		if (set_number(info, key, count))
			return -ENOMEM;
	}
	return 0;
}

int untraced_meter_new(struct workload *workload, struct untraced_meter **ret)
{
	struct untraced_meter *meter = calloc(1, sizeof(*meter));

	if (!meter)
		return -ENOMEM;
	meter->workload = workload;
	open_counters(meter, workload_pid(workload));
	meter->start_ns = clock_now_ns();
	*ret = meter;
	return 0;
}

void untraced_meter_free(struct untraced_meter *meter)
{
	for (size_t i = 0; meter && i < ARRAY_SIZE(counter_names); i++)
		counter_free(meter->counters[i]);
	free(meter);
}

void untraced_meter_stop_clock(struct untraced_meter *meter)
{
	meter->end_ns = meter->end_ns ?: clock_now_ns();
}

int untraced_meter_finish(struct untraced_meter *meter, struct trace_info *info)
{
	struct rusage usage;
	int status = workload_wait(meter->workload, &usage);

	untraced_meter_stop_clock(meter);
	if (status < 0)
		return status;
	if (set_number(info, FACT_UNTRACED_EXIT_STATUS, status) ||
	    set_number(info, FACT_UNTRACED_WALL_NS, meter->end_ns - meter->start_ns) ||
	    set_number(info, FACT_UNTRACED_SYSTEM_NS, timeval_ns(usage.ru_stime)) ||
	    set_number(info, FACT_UNTRACED_USER_NS, timeval_ns(usage.ru_utime)) ||
	    store_counters(meter, info))
		return -ENOMEM;
	return status;
}

int untraced_run(char **argv, struct trace_info *info)
{
	struct workload *workload __cleanup(workload_release) = NULL;
	struct untraced_meter *meter __cleanup(untraced_meter_release) = NULL;
	int err = workload_spawn(argv[0], argv, true, &workload);

	if (err)
		return err;
	err = untraced_meter_new(workload, &meter);
	if (err)
		return err;
	err = workload_run(workload, NULL);
	if (err)
		return err;
	err = untraced_meter_finish(meter, info);
	return min(err, 0);
}
