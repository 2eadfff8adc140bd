// SPDX-License-Identifier: GPL-2.0-only
#include "capture/target/untraced.h"

#include <fcntl.h>
#include <inttypes.h>
#include <linux/perf_event.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "trace/facts.h"
#include "util/clock.h"
#include "util/log.h"
#include "util/signals.h"

static const struct counter {
	const char *key;
	uint32_t type;
	uint64_t config;
} counters[] = {
	{ FACT_UNTRACED_COUNTER "cycles:k", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES },
	{ FACT_UNTRACED_COUNTER "instructions:k", PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS },
	{ FACT_UNTRACED_COUNTER "cache-misses:k", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_MISSES },
	{ FACT_UNTRACED_COUNTER "task-clock", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK },
	{ FACT_UNTRACED_COUNTER "page-faults", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS },
	{ FACT_UNTRACED_COUNTER "context-switches", PERF_TYPE_SOFTWARE,
	  PERF_COUNT_SW_CONTEXT_SWITCHES },
};

struct run {
	pid_t pid;
	int socket; /* lets the child go on, and brings back the errno of a failed exec */
	int counters[ARRAY_SIZE(counters)];
	size_t nr_counters;
};

static void run_clear(struct run *run)
{
	fd_release(&run->socket);
	for (size_t i = 0; i < run->nr_counters; i++)
		fd_release(&run->counters[i]);
}

/* Counts from the exec on, in all descendants too. */
static int open_counter(const struct counter *counter, pid_t pid)
{
	struct perf_event_attr attr = {
		.type = counter->type,
		.size = sizeof(attr),
		.config = counter->config,
		.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
		.disabled = 1,
		.enable_on_exec = 1,
		.inherit = 1,
		.exclude_user = counter->type == PERF_TYPE_HARDWARE,
		.exclude_hv = 1,
	};
	int fd = syscall(SYS_perf_event_open, &attr, pid, -1, -1, PERF_FLAG_FD_CLOEXEC);

	if (fd < 0)
		log_debug("no %s: %s", counter->key, log_strerror(errno));
	return fd;
}

static void exec_when_told(int socket, char **workload)
{
	int reason;
	char go;

	signal(SIGPIPE, SIG_DFL);
	if (recv(socket, &go, 1, 0) == 1) {
		execvp(workload[0], workload);
		reason = errno;
		send(socket, &reason, sizeof(reason), MSG_NOSIGNAL);
	}
	_exit(127);
}

static int prepare(struct run *run, char **workload)
{
	int ends[2], child_end __cleanup(fd_release) = -1;

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		return log_errno("cannot run %s", workload[0]);
	run->socket = ends[0];
	child_end = ends[1];
	run->pid = fork();
	if (run->pid < 0)
		return log_errno("cannot run %s", workload[0]);
	if (!run->pid) {
		close(run->socket);
		exec_when_told(child_end, workload);
	}
	for (; run->nr_counters < ARRAY_SIZE(counters); run->nr_counters++)
		run->counters[run->nr_counters] = open_counter(&counters[run->nr_counters],
							       run->pid);
	return 0;
}

static int wait_for_end(const struct run *run, int *status, struct rusage *usage)
{
	for (int ending = SIGTERM;;) {
		if (signals_caught()) {
			kill(run->pid, ending);
			ending = SIGKILL;
		}
		if (wait4(run->pid, status, 0, usage) >= 0)
			return 0;
		if (errno != EINTR)
			return log_errno("cannot wait for the command");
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

static int store_counters(const struct run *run, struct trace_info *info)
{
	for (size_t i = 0; i < run->nr_counters; i++) {
		struct {
			uint64_t value, enabled_ns, running_ns;
		} count;

		if (run->counters[i] < 0 ||
		    read(run->counters[i], &count, sizeof(count)) != sizeof(count) ||
		    !count.running_ns)
			continue;
		/* A counter that had to share the PMU is scaled up, as perf does. */
		if (count.running_ns < count.enabled_ns)
			count.value = (double)count.value * count.enabled_ns / count.running_ns;
		if (set_number(info, counters[i].key, count.value))
			return -ENOMEM;
	}
	return 0;
}

int untraced_run(char **workload, struct trace_info *info)
{
	struct run run __cleanup(run_clear) = { .socket = -1 };
	int status, reason, err = prepare(&run, workload);
	uint64_t start_ns = clock_now_ns(), wall_ns;
	struct rusage usage;

	if (err)
		return err;
	send(run.socket, "", 1, MSG_NOSIGNAL);
	err = wait_for_end(&run, &status, &usage);
	wall_ns = clock_now_ns() - start_ns;
	if (err)
		return err;
	if (recv(run.socket, &reason, sizeof(reason), MSG_DONTWAIT) == sizeof(reason))
		return log_fail(-reason, "cannot run %s: %s", workload[0], log_strerror(reason));

	status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
	if (set_number(info, FACT_UNTRACED_EXIT_STATUS, status) ||
	    set_number(info, FACT_UNTRACED_WALL_NS, wall_ns) ||
	    set_number(info, FACT_UNTRACED_SYSTEM_NS, timeval_ns(usage.ru_stime)) ||
	    set_number(info, FACT_UNTRACED_USER_NS, timeval_ns(usage.ru_utime)))
		return -ENOMEM;
	return store_counters(&run, info);
}
