// SPDX-License-Identifier: GPL-2.0-only
/* Counts on machines with several kinds of core, whose sysfs and system call are made up here. */
#include <errno.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "capture/counters/counter.h"
#include "capture/counters/perf_event.h"
#include "support/tap.h"

#define NR_CPUS 4
#define LITTLE_TYPE 10
#define BIG_RATE 3

/* CPUs 0 and 1 count BIG_RATE in a nanosecond, and the little ones 1. */
static struct machine {
	const char *big_cpus, *little_cpus, *online; /* as sysfs has them; NULL for no file */
	uint64_t ns[NR_CPUS]; /* how long the command runs on each */
	bool old_arm; /* an event cannot name its PMU */
	bool little_lacks_event;
	bool shared; /* other events have the PMU half of the time */
} machine;

int perf_event_open(struct perf_event_attr *attr, pid_t pid, int cpu, unsigned long flags)
{
	uint32_t type = attr->config >> 32;
	bool little = type ? type == LITTLE_TYPE : machine.old_arm && cpu >= 2;
	bool software = attr->type == PERF_TYPE_SOFTWARE;
	uint64_t value = 0, enabled = 0, running = 0;
	int ends[2];

	if ((type && (machine.old_arm || software)) || (little && machine.little_lacks_event))
		return -ENOENT;
	/* As on x86, where an event that names no PMU goes to that of the big cores. */
	if (cpu >= 2 && !little)
		return -ENOENT;
	for (int i = 0; i < NR_CPUS; i++) {
		uint64_t ns = machine.ns[i] / (machine.shared ? 2 : 1);

		enabled += machine.ns[i];
		if ((cpu < 0 || cpu == i) && (software || little == (i >= 2))) {
			running += ns;
			value += ns * (software || little ? 1 : BIG_RATE);
		}
	}
	if (pipe(ends) || write(ends[1], (uint64_t[]){ value, enabled, running }, 24) != 24)
		abort();
	close(ends[1]);
	return ends[0];
}

static void put_file(const char *root, const char *name, const char *line)
{
	char path[PATH_MAX];
	FILE *file;

	if (!line)
		return;
	snprintf(path, sizeof(path), "%s/%s", root, name);
	for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
		*slash = '\0';
		mkdir(path, 0700);
	}
	file = must(fopen(path, "w"));
	fprintf(file, "%s\n", line);
	fclose(file);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
	return remove(path);
}

/* The count, or a negative errno. */
static int64_t count_on(struct machine wanted, const char *name)
{
	struct pmus pmus __cleanup(pmus_clear) = {};
	char root[] = "/tmp/inlay-sysfs-XXXXXX";
	struct counter *counter = NULL;
	uint64_t count = 0;
	int err;

	machine = wanted;
	must(mkdtemp(root));
	put_file(root, "devices/system/cpu/online", machine.online);
	put_file(root, "bus/event_source/devices/big/type", "4");
	put_file(root, "bus/event_source/devices/big/cpus", machine.big_cpus);
	put_file(root, "bus/event_source/devices/little/type", "10");
	put_file(root, "bus/event_source/devices/little/cpus", machine.little_cpus);
	put_file(root, "bus/event_source/devices/uncore/type", "11");
	put_file(root, "bus/event_source/devices/uncore/cpumask", "0");
	err = pmus_read(&pmus, root);
	nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);

	if (!err)
		err = counter_open(name, &pmus, 1, &counter);
	if (!err)
		err = counter_read(counter, &count);
	counter_free(counter);
	return err ? err : (int64_t)count;
}

int main(void)
{
	const struct machine hybrid = { "0-1", "2-3", "0-3", { 60, 40, 500, 400 } };
	struct machine other = hybrid;

	is_int(count_on(hybrid, "cycles:k"), 1200, "the kinds of core are added, and not scaled");
	is_int(count_on(hybrid, "task-clock"), 1000, "a software event is counted once");
	is_int(count_on(hybrid, "cycle"), -EINVAL, "an unknown name is refused");
	is_int(count_on(hybrid, "cycles:x"), -EINVAL, "as is an unknown modifier");

	other.shared = true;
	is_int(count_on(other, "cycles:k"), 1200, "the time that other events took is made up for");
	other.old_arm = true;
	is_int(count_on(other, "cycles:k"), 1200, "PMUs that cannot be named are reached by CPU");
	other = hybrid;
	other.little_lacks_event = true;
	is_int(count_on(other, "cache-misses:k"), -ENOENT,
	       "an event that one kind lacks is refused");

	is_int(count_on((struct machine){ "", "2-3", "2-3", { 0, 0, 5, 4 } }, "cycles:k"), 9,
	       "the little cores count when the big ones are offline");
	is_int(count_on((struct machine){ "0-1", NULL, "0-3", { 6, 4, 5, 4 } }, "cycles:k"),
	       -ENODATA, "time on cores without a PMU gives no count");
	is_int(count_on((struct machine){ "0-1", NULL, "0-3", { 6, 4 } }, "cycles:k"), 30,
	       "but such cores do no harm if they are not used");
	is_int(count_on((struct machine){ NULL, NULL, "0-1", { 6, 4 }, .shared = true },
			"cycles:k"),
	       30, "one kind of core is scaled as ever");
	is_int(count_on((struct machine){ NULL, NULL, "0-1" }, "cycles:k"), -ENODATA,
	       "an event that never ran gives no count");
	return done_testing();
}
