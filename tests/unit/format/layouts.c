// SPDX-License-Identifier: GPL-2.0-only
/* Whole workloads come back as they were recorded: in any layout, and up to a cut at any byte. */
#include "support/events.h"
#include "support/synth_load.h"
#include "support/tap.h"
#include "util/containers/array.h"
#include "util/log.h"

struct call {
	uint64_t time, retaddr;
	unsigned int cpu, func;
	int32_t pid;
	int depth;
	const char *comm;
};

struct truth {
	struct synth_load load;
	struct call *calls;
	size_t nr_calls, capacity;
};

/* What a reader made of a recording. */
struct reading {
	bool refused, exact;
	uint64_t nr_calls, nr_wrong, nr_without_site;
	uint64_t nr_records, nr_other_records, nr_lost, nr_losses, nr_ended, total_ns;
};

static void observe(const struct synth_call *call, void *context)
{
	struct truth *truth = context;

	if (array_reserve(&truth->calls, &truth->capacity, truth->nr_calls + 1))
		abort();
	truth->calls[truth->nr_calls++] =
		(struct call){ call->time, call->retaddr, call->cpu, call->funcs[call->depth],
			       call->pid,  call->depth,	  call->comm };
}

static int record(const struct synth_kernel *kernel, struct truth *truth)
{
	int fd = memory_fd();
	struct synth synth;

	truth->load.observe = observe;
	truth->load.context = truth;
	synth_start(&synth, kernel, fd);
	synth_run(&synth, &truth->load);
	synth_finish(&synth, true);
	return fd;
}

static bool matches(const struct event *event, const struct call *call, bool whole)
{
	return event->time_ns == call->time && event->cpu == call->cpu && event->pid == call->pid &&
	       event->depth == call->depth &&
	       strtoul(event->func->name + 1, NULL, 10) == call->func &&
	       (!event->site || event->site->addr == call->retaddr) &&
	       (!whole || (event->comm && strcmp(event->comm, call->comm) == 0));
}

static void count_event(struct reading *reading, const struct event *event)
{
	reading->nr_records += event->type == EVENT_LEAF ? 2 : event->type <= EVENT_EXIT;
	reading->nr_other_records += event->type == EVENT_SWITCH || event->type == EVENT_TASK_NEW;
	reading->nr_ended += event->type == EVENT_TASK_END;
	if (event->flags & EVENT_HAS_DURATION)
		reading->total_ns += event->duration_ns;
	if (event->type == EVENT_LOST) {
		reading->nr_losses++;
		reading->nr_lost += event->nr_lost;
	}
}

static struct reading read_back(int fd, const struct truth *truth, bool whole)
{
	struct source *source __cleanup(source_release) = open_recording(fd, CALL_SITES_AUTO);
	struct reading reading = { .refused = !source };
	const struct event *event;
	size_t next = 0;
	int count = 0;

	while (source && (count = source_read(source, &event)) > 0) {
		for (; count--; event++) {
			count_event(&reading, event);
			if (event->type != EVENT_ENTRY && event->type != EVENT_LEAF)
				continue;
			while (next < truth->nr_calls && truth->calls[next].time < event->time_ns)
				next++;
			reading.nr_calls++;
			reading.nr_without_site += !event->site;
			reading.nr_wrong += next == truth->nr_calls ||
					    !matches(event, &truth->calls[next++], whole);
		}
	}
	reading.nr_wrong += count < 0;
	reading.exact = source && source->info.losses_counted;
	return reading;
}

static void test_workload(const char *name, struct synth_kernel kernel, struct synth_load load)
{
	struct truth truth = { load };
	int fds[2] = { record(&kernel, &truth) };

	fds[1] = converted_fd(fds[0]);
	for (size_t i = 0; i < ARRAY_SIZE(fds); i++) {
		struct reading got = read_back(fds[i], &truth, true);

		ok(got.nr_calls == truth.nr_calls && !got.nr_wrong && !got.nr_without_site &&
			   got.nr_records == truth.load.nr_records &&
			   got.total_ns == truth.load.total_ns &&
			   got.nr_lost == truth.load.nr_lost &&
			   got.nr_ended == truth.load.nr_ended && got.exact,
		   "%s, as a %s", name, i ? "trace.dat" : ".part");
		close(fds[i]);
	}
	free(truth.calls);
}

static void test_layouts(void)
{
	static const char *const eras[] = { "7.3", "6.13", "4.14" };

	for (unsigned int i = 0; i < 12; i++) {
		struct synth_kernel kernel = { .era = i / 4,
					       .big_endian = i & 1,
					       .is_32bit = i & 2,
					       .args = i & 1,
					       .function_stream = i / 4 == SYNTH_LINUX_4_14,
					       .nr_cpus = 3,
					       .page_size = i % 3 ? 4096 : 65536 };
		char name[64];

		snprintf(name, sizeof(name), "Linux %s, %s-endian, %d-bit", eras[kernel.era],
			 kernel.big_endian ? "big" : "little", kernel.is_32bit ? 32 : 64);
		test_workload(name, kernel,
			      (struct synth_load){ i, .nr_calls = 10000, .lifetime = 300 });
		kernel.read_interval = 1 + i * i;
		snprintf(name + strlen(name), sizeof(name) - strlen(name), ", read often");
		test_workload(name, kernel,
			      (struct synth_load){ i, .nr_calls = 1000, .lifetime = 300 });
	}
}

static off_t recorded_size(unsigned int read_interval, bool converted)
{
	struct truth truth = { { 1, .nr_calls = 10000 } };
	int fd = record(&(struct synth_kernel){ .nr_cpus = 16, .read_interval = read_interval },
			&truth);
	int dat_fd = converted_fd(fd);
	off_t size = lseek(converted ? dat_fd : fd, 0, SEEK_END);

	close(fd);
	close(dat_fd);
	free(truth.calls);
	return size;
}

/* Whole pages would take a hundred times the room. */
static void test_sparse_size(void)
{
	ok(recorded_size(1, false) < recorded_size(0, false) * 2,
	   "reading each record by itself does not double a .part");
	ok(recorded_size(1, true) < recorded_size(0, true) * 5 / 4,
	   "and adds less than a quarter to a trace.dat");
}

/* Cuts @fd a byte at a time; faster once it is cut in its metadata. */
static void test_cuts(const char *kind, int fd, const struct truth *truth, bool counts)
{
	struct reading whole = read_back(fd, truth, true), longer = whole;
	uint64_t all = whole.nr_records + whole.nr_other_records;
	unsigned int nr_wrong = 0, nr_silent = 0, nr_miscounted = 0, nr_read = 0;

	for (off_t size = lseek(fd, 0, SEEK_END) - 1; size >= 0; size -= longer.refused ? 7 : 1) {
		struct reading got;

		if (ftruncate(fd, size))
			abort();
		got = read_back(fd, truth, false);
		nr_wrong += got.nr_wrong || got.nr_records > longer.nr_records ||
			    longer.nr_records - got.nr_records > 1 ||
			    (longer.refused && !got.refused);
		longer = got;
		if (got.refused)
			continue;
		nr_read++;
		nr_silent += got.nr_records < whole.nr_records && !got.nr_losses;
		nr_miscounted += got.nr_records + got.nr_other_records + got.nr_lost != all;
	}
	ok(nr_read > 2000 && !nr_wrong,
	   "a %s cut at any byte gives each whole record before the cut", kind);
	is_int(nr_silent, 0, "and tells of the loss");
	if (counts)
		is_int(nr_miscounted, 0, "with its exact count");
	close(fd);
}

int main(void)
{
	struct truth small = { { 3, .nr_calls = 12, .lifetime = 3 } };
	int fd = record(&(struct synth_kernel){ .nr_cpus = 2, .page_size = 256 }, &small);

	log_set_level(LOG_SILENT);
	test_layouts();
	test_workload("128 CPUs", (struct synth_kernel){ .nr_cpus = 128 },
		      (struct synth_load){ 1, .nr_calls = 100000 });
	test_workload("more chunks than are queued at once",
		      (struct synth_kernel){ .nr_cpus = 4, .page_size = 256 },
		      (struct synth_load){ 1, .nr_calls = 150000 });
	test_workload("losses", (struct synth_kernel){ .nr_cpus = 4 },
		      (struct synth_load){ 2, .nr_calls = 20000, .loss_interval = 200 });
	test_workload("losses between trimmed pages",
		      (struct synth_kernel){ .nr_cpus = 4, .read_interval = 3 },
		      (struct synth_load){ 2, .nr_calls = 20000, .loss_interval = 200 });
	test_sparse_size();
	test_workload("pids that are used again", (struct synth_kernel){ .nr_cpus = 4 },
		      (struct synth_load){ 3, .nr_calls = 20000, .lifetime = 4, .nr_pids = 2 });

	test_cuts("trace.dat", converted_fd(fd), &small, true);
	test_cuts(".part", fd, &small, false);
	free(small.calls);

	small = (struct truth){ { 3, .nr_calls = 20, .lifetime = 3 } };
	fd = record(&(struct synth_kernel){ .nr_cpus = 2, .read_interval = 3 }, &small);
	test_cuts("trimmed .part", fd, &small, false);
	free(small.calls);
	return done_testing();
}
