// SPDX-License-Identifier: GPL-2.0-only
#include "capture/recorder/metadata.h"

#include "capture/ftrace/tracepoints.h"
#include "capture/machine.h"
#include "format/bytes.h"
#include "trace/facts.h"
#include "util/log.h"

#define SHELL_SAFE "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789%+,-./:=@_"

static int write_layout(const struct ftrace *ftrace, struct spool *spool)
{
	char *header_event __cleanup(memory_release) = NULL;
	char *header_page __cleanup(memory_release) = NULL;
	/* A buffer's own header_page has its own sub-buffer size. */
	struct tracing_path path = ftrace_path(ftrace, STREAM_GRAPH, "events/header_page");
	int err = tracing_read(ftrace->tracing, path.text, &header_page);

	if (!err)
		err = tracing_read(ftrace->tracing, "events/header_event", &header_event);
	if (err)
		return log_fail(err, "cannot read the page headers in %s/events: %s",
				tracing_directory(ftrace->tracing), strerror(-err));
	return spool_report(spool,
			    part_write_layout(spool->part,
					      &(struct part_layout){ HOST_BIG_ENDIAN, getpagesize(),
								     TRACE_CLOCK, header_page,
								     header_event }));
}

/* @events is "SYSTEM/GLOB". */
static int write_formats_of(struct tracing *tracing, struct part_writer *part, const char *events)
{
	struct tracing_path system = tracing_path("%.*s", (int)strcspn(events, "/"), events);
	glob_t files __cleanup(globfree) = {};
	int err = 0;

	tracing_find(tracing, tracing_path("events/%s/format", events).text, &files);
	for (size_t i = 0; !err && i < files.gl_pathc; i++) {
		char *format __cleanup(memory_release) = tracing_text(tracing, files.gl_pathv[i]);

		if (format && *format)
			err = part_write_format(part, system.text, format);
	}
	return err;
}

static int write_formats(const struct ftrace *ftrace, struct spool *spool)
{
	struct tracing *tracing = ftrace->tracing;
	char *printk_formats __cleanup(memory_release) = tracing_text(tracing, "printk_formats");
	int err = write_formats_of(tracing, spool->part, "ftrace/*");

	for (size_t i = 0; !err && i < ftrace->tracepoints->count; i++) {
		const struct recorded_event *event = &ftrace->tracepoints->items[i];

		err = write_formats_of(tracing, spool->part,
				       tracing_path("%s/%s", event->system, event->name).text);
	}
	if (!err && printk_formats)
		err = part_write_printk_formats(spool->part, printk_formats);
	return err ? spool_report(spool, err) : tracing_check(tracing);
}

static void put_shell_word(struct writer *out, const char *word)
{
	if (*word && !word[strspn(word, SHELL_SAFE)]) {
		writer_str(out, word);
		return;
	}
	writer_char(out, '\'');
	for (; *word; word++) {
		if (*word == '\'')
			writer_str(out, "'\\'");
		writer_char(out, *word);
	}
	writer_char(out, '\'');
}

static int set_text_fact(struct trace_info *info, const char *key, struct writer *text)
{
	if (!writer_string(text))
		return -ENOMEM;
	return text->len ? trace_info_set_fact(info, key, text->data) : 0;
}

int metadata_describe_run(const struct capture_config *config, struct trace_info *info)
{
	const struct selection *selection = config->selection;
	struct writer command __cleanup(writer_clear) = {};
	struct writer roots __cleanup(writer_clear) = {};
	struct writer watched __cleanup(writer_clear) = {};

	for (char **word = config->workload; word && *word; word++) {
		writer_str(&command, command.len ? " " : "");
		put_shell_word(&command, *word);
	}
	for (size_t i = 0; i < selection->graph.count; i++)
		writer_printf(&roots, i ? "\n%s" : "%s", selection->graph.items[i]);
	for (size_t i = 0; config->watch && i < selection->trace.count; i++)
		writer_printf(&watched, i ? "\n%s" : "%s", selection->trace.items[i]);
	if (trace_info_set_fact(info, FACT_INLAY_VERSION, INLAY_VERSION) ||
	    set_text_fact(info, FACT_WATCH, &watched) ||
	    set_text_fact(info, FACT_COMMAND, &command) || set_text_fact(info, FACT_ROOTS, &roots))
		return -ENOMEM;
	return 0;
}

static int describe_run(const struct ftrace *ftrace, struct trace_info *info)
{
	const struct selection *selection = ftrace->config->selection;

	if (ftrace->retaddr)
		info->call_sites = CALL_SITES_RETADDR;
	else if (ftrace->nr_streams > STREAM_FUNCTION)
		info->call_sites = CALL_SITES_FUNCTION;
	if (tracing_has(ftrace->tracing, "events/sched/sched_switch"))
		info->content |= TRACE_HAS_SWITCHES;
	if (ftrace->args)
		info->content |= TRACE_HAS_ARGS;
	if (ftrace->config->no_sleep_time)
		info->content |= TRACE_NO_SLEEP_TIME;
	if (selection->trace.count || selection->notrace.count || selection->nograph.count ||
	    selection->max_depth)
		info->content |= TRACE_FILTERED;

	if ((selection->nograph.count || selection->max_depth) &&
	    trace_info_set_fact(info, FACT_PRUNED, "1"))
		return -ENOMEM;
	return metadata_describe_run(ftrace->config, info);
}

int metadata_write(const struct ftrace *ftrace, struct kallsyms_writer *kallsyms)
{
	struct trace_info info __cleanup(trace_info_clear) = {};
	struct spool *spool = kallsyms->spool;
	int err = write_layout(ftrace, spool);

	if (err)
		return err;
	err = write_formats(ftrace, spool);
	if (err)
		return err;
	err = kallsyms_writer_start(kallsyms, &info);
	if (err)
		return err;
	err = machine_identify(&info);
	if (err)
		return err;
	if (machine_describe(&info) || describe_run(ftrace, &info) ||
	    tracepoints_describe(ftrace->tracepoints, &info))
		return -ENOMEM;
	return spool_report(spool, part_write_info(spool->part, &info));
}

int metadata_write_ending(struct spool *spool, const struct capture_config *config,
			  const struct capture_result *result)
{
	static const char *const reasons[] = {
		[CAPTURE_STOPPED] = "signal",	   [CAPTURE_DURATION] = "duration",
		[CAPTURE_COUNT] = "count",	   [CAPTURE_MAX_SIZE] = "max size",
		[CAPTURE_DISK_FULL] = "disk full",
	};
	struct part_writer *part = spool->part;
	/* Without a workload, a signal or --duration is how a run is meant to end. */
	bool cut_short = config->workload || spool_is_closed(spool);
	int err = 0;

	if (result->exit_status >= 0)
		err = part_write_fact(part, FACT_EXIT_STATUS,
				      tracing_path("%d", result->exit_status).text);
	if (!err && cut_short && reasons[result->end])
		err = part_write_fact(part, FACT_STOPPED, reasons[result->end]);
	if (!err)
		err = part_write_end(part);
	return spool_report(spool, err);
}
