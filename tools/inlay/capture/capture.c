// SPDX-License-Identifier: GPL-2.0-only
#include "capture/capture.h"

#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/socket.h>

#include "capture/machine.h"
#include "capture/recorder/guard.h"
#include "capture/recorder/recorder.h"
#include "capture/target/workload.h"
#include "util/log.h"
#include "util/signals.h"
#include "util/text/units.h"

struct capture {
	struct plan plan;
	const char *name;
	struct recorder_status *status;
	struct guard guard;
	int socket;
	bool explained;
};

/* What patterns are matched against. */
struct kernel_code {
	struct functions functions;
	struct trace_info info;
	struct symbols *symbols;
};

static void kernel_code_clear(struct kernel_code *code)
{
	symbols_release(&code->symbols);
	trace_info_clear(&code->info);
	functions_clear(&code->functions);
}

static int refuse(const char *problem)
{
	return problem ? log_fail(-ENOTSUP, "%s", problem) : 0;
}

/* Close *@ret after a failure too. */
static int open_tracing(struct tracing **ret)
{
	const char *problem;
	int err = tracing_open(ret);

	if (err)
		return err;
	problem = support_tracer_problem(*ret);
	err = tracing_check(*ret);
	return err ? err : refuse(problem);
}

int capture_open_symbols(struct debuginfo *debuginfo, bool debuginfod,
			 const struct trace_info *info, struct symbols **ret)
{
	enum log_level level = log_set_level(debuginfod && log_enabled(LOG_NOTE) ? LOG_NOTE :
										   LOG_ERROR);
	int err = symbols_open(debuginfo, info, ret);

	log_set_level(level);
	return err;
}

/* This also refuses a wrong -k before the workload has run. */
static int open_symbols(struct kernel_code *code, const struct capture_config *config)
{
	int err;

	if (!config->debuginfo)
		return 0;
	err = machine_identify(&code->info);
	if (err)
		return err;
	return capture_open_symbols(config->debuginfo, config->debuginfod, &code->info,
				    &code->symbols);
}

static int resolve_patterns(struct plan *plan)
{
	const struct selection *selection = plan->config.selection;
	struct kernel_code code __cleanup(kernel_code_clear) = {};
	int err = open_symbols(&code, &plan->config);

	if (!err && (selection->graph.count || selection->nograph.count || selection->trace.count ||
		     selection->notrace.count || machine_clock_may_be_hooked()))
		err = functions_load(&code.functions, plan->tracing);
	if (err)
		return err;
	return filters_resolve(&plan->filters, &plan->config, &code.functions, code.symbols);
}

int capture_list_functions(const struct capture_config *config, const char *pattern,
			   struct writer *out)
{
	struct tracing *tracing __cleanup(tracing_release) = NULL;
	struct kernel_code code __cleanup(kernel_code_clear) = {};
	int err = open_tracing(&tracing);

	if (err)
		return err;
	err = open_symbols(&code, config);
	if (err)
		return err;
	err = functions_load(&code.functions, tracing);
	if (err)
		return err;
	return functions_print(&code.functions, code.symbols, pattern, out);
}

static int make_plan(struct plan *plan)
{
	int err = open_tracing(&plan->tracing);

	if (err)
		return err;
	err = refuse(support_pid_problem());
	if (err)
		return err;
	err = target_init(&plan->target, &plan->config);
	if (!err && plan->config.workload)
		err = workload_find(plan->config.workload[0], &plan->program);
	if (!err)
		err = tracepoints_resolve(&plan->tracepoints, &plan->config, plan->tracing);
	if (err)
		return err;
	return resolve_patterns(plan);
}

int capture_new(const struct capture_config *config, struct capture **ret)
{
	struct capture *capture __cleanup(capture_release) = malloc(sizeof(*capture));
	int err;

	if (!capture)
		return -ENOMEM;
	*capture = (struct capture){ .plan.config = *config, .socket = -1 };
	err = make_plan(&capture->plan);
	if (!err)
		*ret = take(capture);
	return err;
}

static void reap(struct capture *capture)
{
	int err;

	signals_notify(-1);
	err = guard_finish(&capture->guard);
	if (err)
		capture->status->err = err;
}

/* Asks for an orderly end, as a signal does. A workload that still runs gets SIGTERM. */
static void ask_to_stop(struct capture *capture)
{
	shutdown(capture->socket, SHUT_WR);
}

void capture_free(struct capture *capture)
{
	if (!capture)
		return;
	if (capture->guard.recorder) {
		ask_to_stop(capture);
		reap(capture);
	}
	fd_release(&capture->socket);
	if (capture->status)
		munmap(capture->status, sizeof(*capture->status));
	free(capture->plan.program);
	filters_clear(&capture->plan.filters);
	tracepoints_clear(&capture->plan.tracepoints);
	target_clear(&capture->plan.target);
	tracing_release(&capture->plan.tracing);
	free(capture);
}

int capture_dry_run(struct capture *capture)
{
	return graph_tracer_dry_run(&capture->plan);
}

static int fork_recorder(struct capture *capture, int fd)
{
	void *status = mmap(NULL, sizeof(*capture->status), PROT_READ | PROT_WRITE,
			    MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	int sockets[2], err = 0;
	pid_t pid;

	if (status == MAP_FAILED)
		return -ENOMEM;
	capture->status = status;
	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0, sockets))
		return log_errno("cannot start the recorder process");
	capture->socket = sockets[0];

	signals_catch();
	/* If this is ignored, no child leaves an exit status. */
	signal(SIGCHLD, SIG_DFL);
	pid = fork();
	if (!pid) {
		close(sockets[0]);
		recorder_run(&capture->plan, fd, capture->name, sockets[1], status);
		_exit(0);
	}
	if (pid < 0)
		err = log_errno("cannot start the recorder process");
	else
		guard_start(&capture->guard, pid, capture->plan.tracing, status);
	close(sockets[1]);
	return err;
}

/* Waits for a word from the recorder, or for its end. */
static void listen_to_recorder(struct capture *capture, int timeout_ms)
{
	char bytes[256];
	ssize_t got;

	if (signals_caught())
		ask_to_stop(capture);
	if (poll(&(struct pollfd){ capture->socket, POLLIN }, 1, timeout_ms) <= 0)
		return;
	do
		got = read(capture->socket, bytes, sizeof(bytes));
	while (got > 0);
	if (!got || errno == ECONNRESET)
		reap(capture);
}

int capture_start(struct capture *capture, int fd, const char *name)
{
	int err;

	capture->name = name;
	err = fork_recorder(capture, fd);
	if (err)
		return err;
	/* The caller may be held up for good, as by a pager, when the signal comes. */
	signals_notify(capture->socket);
	while (capture->guard.recorder && !capture->status->started)
		listen_to_recorder(capture, -1);
	if (capture->guard.recorder)
		guard_watch_workload(&capture->guard);
	/* A short run may be over by now: if it failed at its end, the stream still counts. */
	return capture->status->started ? 0 : capture->status->err;
}

int capture_wait(struct capture *capture, int timeout_ms, uint64_t *size)
{
	if (capture->guard.recorder)
		listen_to_recorder(capture, capture->status->size > *size ? 0 : timeout_ms);
	*size = capture->status->size;
	if (capture->guard.recorder)
		return 0;
	return capture->status->err ? capture->status->err : 1;
}

const struct capture_result *capture_result(const struct capture *capture)
{
	return &capture->status->result;
}

static void explain_loss(uint64_t count, const char *what, uint64_t buffer_size)
{
	uint64_t larger_mb = max(buffer_size * 4 >> 20, 16U);

	if (count)
		log_warning("%" PRIu64 " %s: the buffers of %s for each CPU overflowed\n"
			    "try -m %" PRIu64 "M, or trace less with -T, -N, -p or -C",
			    count, what, format_size(buffer_size).text, larger_mb);
}

void capture_explain_end(const struct capture_config *config, const struct capture_result *result,
			 const char *activity, const char *name)
{
	if (result->end == CAPTURE_DISK_FULL)
		log_error("%s stopped early: the disk that holds %s is almost full\n"
			  "make room, use another disk (-o, or TMPDIR), or set --max-size",
			  activity, name);
	else if (result->end == CAPTURE_MAX_SIZE)
		log_warning("%s stopped early, at --max-size %s", activity,
			    format_size(config->max_size).text);
	else if (result->end == CAPTURE_COMPLETE && result->exit_status > 0)
		log_warning("%s exited with status %d", config->workload[0], result->exit_status);
}

void capture_explain(struct capture *capture)
{
	const struct capture_result *result = capture_result(capture);

	if (capture->explained)
		return;
	capture->explained = true;
	capture_explain_end(&capture->plan.config, result, "tracing", capture->name);

	explain_loss(result->nr_lost, "events were lost", result->buffer_size);
	explain_loss(result->nr_lost_sites, "records of call sites were lost", result->buffer_size);
}
