// SPDX-License-Identifier: GPL-2.0-only
#include "capture/recorder/graph_tracer.h"

#include "capture/ftrace/calibrate.h"
#include "capture/ftrace/pid_lists.h"
#include "capture/ftrace/task_filter.h"
#include "capture/recorder/metadata.h"
#include "capture/target/tasks.h"
#include "util/log.h"

void graph_tracer_init(struct graph_tracer *tracer, struct plan *plan, struct spool *spool)
{
	*tracer = (struct graph_tracer){
		.ftrace = { &plan->config, &plan->filters, &plan->target, plan->tracing,
			    &plan->tracepoints },
		.spool = spool,
		.kallsyms = { &tracer->helper, spool,
			      plan->config.watch && !plan->config.watch->keep_records,
			      .kallsyms_fd = -1 },
	};
}

/* What a run and a dry run both do once they have a journal. */
static void take_buffers(struct graph_tracer *tracer)
{
	helper_open(&tracer->helper, &tracer->ftrace);
	configure_begin(&tracer->ftrace);
	helper_watch_modules(&tracer->helper);
}

static int configure_buffers(struct graph_tracer *tracer, pid_t workload)
{
	struct ftrace *ftrace = &tracer->ftrace;

	configure_run(ftrace, workload);
	if (!ftrace->config->watch || journal_error(ftrace->journal))
		return 0;
	return watch_new(ftrace, &tracer->watch);
}

static int measure_cost(struct graph_tracer *tracer)
{
	struct tracer_cost cost;
	int err = calibrate(&tracer->ftrace, tracer->format, &cost);

	if (err || cost.inner_ns + cost.outer_ns <= 0)
		return err;
	return spool_report(tracer->spool, part_write_cost(tracer->spool->part, &cost));
}

int graph_tracer_open(struct graph_tracer *tracer, pid_t workload)
{
	struct ftrace *ftrace = &tracer->ftrace;
	int err = journal_open(ftrace->tracing, &ftrace->journal);

	if (err)
		return err;
	support_probe(ftrace->tracing, &ftrace->support);
	take_buffers(tracer);
	err = journal_error(ftrace->journal);
	if (err)
		return err;
	err = page_format_load(ftrace->tracing, &tracer->format);
	if (err)
		return err;
	/* Before the tracers, which slow the whole kernel down. */
	err = metadata_write(ftrace, &tracer->kallsyms);
	if (!err && ftrace->config->calibrate)
		err = measure_cost(tracer);
	if (!err)
		err = configure_buffers(tracer, workload);
	if (err)
		return err;
	return journal_settle(ftrace->journal);
}

int graph_tracer_start(struct graph_tracer *tracer, const _Atomic uint64_t *start_time)
{
	if (tracer->watch)
		return watch_start(tracer->watch, tracer->format, tracer->spool, start_time);
	return readers_start(&tracer->ftrace, tracer->format, tracer->spool, start_time,
			     &tracer->readers);
}

int graph_tracer_switch_on(struct graph_tracer *tracer)
{
	struct idset tids __cleanup(idset_clear) = {};
	int err = pid_lists_read(&tracer->ftrace, &tids);

	if (err)
		return err;
	err = spool_check(tracer->spool, tasks_write(tracer->spool->part, &tids));
	if (err)
		return err;
	return ftrace_switch(&tracer->ftrace, true);
}

int graph_tracer_keep_up(struct graph_tracer *tracer)
{
	struct idset added __cleanup(idset_clear) = {};
	int err = tracer->watch ? watch_error(tracer->watch) : readers_error(tracer->readers);

	if (err)
		return err;
	err = kallsyms_writer_update(&tracer->kallsyms);
	if (err)
		return err;
	err = task_filter_follow_threads(&tracer->ftrace, &added);
	if (err || !added.size)
		return err;
	return spool_check(tracer->spool, tasks_write(tracer->spool->part, &added));
}

int graph_tracer_stop(struct graph_tracer *tracer, struct capture_result *result)
{
	int err = tracer->watch ? watch_finish(tracer->watch) : 0;

	if (!err)
		err = ftrace_switch(&tracer->ftrace, false);
	if (err)
		return err;
	err = kallsyms_writer_update(&tracer->kallsyms);
	if (err)
		return err;
	result->buffer_size = tracer->ftrace.buffer_size;
	return tracer->watch ? 0 : readers_finish(tracer->readers, result);
}

int graph_tracer_close(struct graph_tracer *tracer)
{
	/* An instance cannot be removed, nor a tracer changed, while its pipes are open. */
	readers_free(tracer->readers);
	watch_free(tracer->watch);
	stdio_release(&tracer->helper.pipe);
	fd_release(&tracer->kallsyms.kallsyms_fd);
	page_format_release(&tracer->format);
	return journal_close(tracer->ftrace.journal);
}

static int print_writes(struct graph_tracer *tracer)
{
	struct ftrace *ftrace = &tracer->ftrace;
	int err = support_probe_alone(ftrace->tracing, &ftrace->support);

	if (err)
		return err;
	err = journal_open_dry(ftrace->tracing, &ftrace->journal);
	if (err)
		return err;
	take_buffers(tracer);
	err = configure_buffers(tracer, 0);
	return err ? err : ftrace_switch(ftrace, true);
}

int graph_tracer_dry_run(struct plan *plan)
{
	struct graph_tracer tracer;
	int err;

	graph_tracer_init(&tracer, plan, NULL);
	err = print_writes(&tracer);
	watch_free(tracer.watch);
	journal_close(tracer.ftrace.journal);
	if (!err && fflush(stdout))
		return errno == EPIPE ? -EPIPE : log_errno("cannot write to standard output");
	return err;
}
