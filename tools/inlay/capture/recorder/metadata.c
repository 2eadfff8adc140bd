// SPDX-License-Identifier: GPL-2.0-only
#include "capture/recorder/metadata.h"

#include "capture/machine.h"
#include "format/bytes.h"
#include "trace/facts.h"
#include "util/log.h"

#define SHELL_SAFE "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789%+,-./:=@_"

static int write_layout(const struct setup *setup, struct spool *spool)
{
	char *header_event __cleanup(memory_release) = NULL;
	char *header_page __cleanup(memory_release) = NULL;
	/* A buffer's own header_page has its own sub-buffer size. */
	int err = tracing_read(setup->tracing,
			       setup_path(setup, STREAM_GRAPH, "events/header_page").text,
			       &header_page);

	err = err ?: tracing_read(setup->tracing, "events/header_event", &header_event);
	if (err)
		return log_fail(err, "cannot read the page headers in %s/events: %s",
				tracing_directory(setup->tracing), strerror(-err));
	return spool_report(spool,
			    part_write_layout(spool->part,
					      &(struct part_layout){ HOST_BIG_ENDIAN, getpagesize(),
								     TRACE_CLOCK, header_page,
								     header_event }));
}

/* @events is "SYSTEM/GLOB". */
static int write_formats_of(const struct tracing *tracing, struct spool *spool, const char *events)
{
	struct tracing_path system = tracing_path("%.*s", (int)strcspn(events, "/"), events);
	glob_t files __cleanup(globfree) = {};
	int err = 0;

	tracing_find(tracing, tracing_path("events/%s/format", events).text, &files);
	for (size_t i = 0; !err && i < files.gl_pathc; i++) {
		char *format __cleanup(memory_release) = NULL;

		err = tracing_read(tracing, files.gl_pathv[i], &format);
		if (err == -ENOENT)
			err = 0;
		else if (err)
			return tracing_fail(tracing, "read", files.gl_pathv[i], err);
		else if (*format)
			err = spool_report(spool,
					   part_write_format(spool->part, system.text, format));
	}
	return err;
}

static int write_formats(const struct tracing *tracing, struct spool *spool)
{
	char *printk_formats __cleanup(memory_release) = NULL;
	int err = write_formats_of(tracing, spool, "ftrace/*");

	for (size_t i = 0; !err && setup_events[i]; i++)
		err = write_formats_of(tracing, spool, setup_events[i]);
	if (err)
		return err;
	printk_formats = tracing_text(tracing, "printk_formats");
	if (!printk_formats)
		return tracing_check(tracing);
	return spool_report(spool, part_write_printk_formats(spool->part, printk_formats));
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

static int describe_run(const struct setup *setup, struct trace_info *info)
{
	const struct selection *selection = setup->config->selection;
	struct writer command __cleanup(writer_clear) = {};
	struct writer roots __cleanup(writer_clear) = {};
	int err;

	if (setup->retaddr)
		info->call_sites = CALL_SITES_RETADDR;
	else if (setup->nr_streams > STREAM_FUNCTION)
		info->call_sites = CALL_SITES_FUNCTION;
	if (tracing_has(setup->tracing, "events/sched/sched_switch"))
		info->content |= TRACE_HAS_SWITCHES;
	if (setup->args)
		info->content |= TRACE_HAS_ARGS;
	if (setup->config->no_sleep_time)
		info->content |= TRACE_NO_SLEEP_TIME;
	if (selection->trace.count || selection->notrace.count || selection->nograph.count ||
	    selection->max_depth)
		info->content |= TRACE_FILTERED;

	for (char **word = setup->config->workload; word && *word; word++) {
		writer_str(&command, command.len ? " " : "");
		put_shell_word(&command, *word);
	}
	for (size_t i = 0; i < selection->graph.count; i++)
		writer_printf(&roots, i ? "\n%s" : "%s", selection->graph.items[i]);
	err = trace_info_set_fact(info, FACT_INLAY_VERSION, INLAY_VERSION);
	err = err ?: set_text_fact(info, FACT_COMMAND, &command);
	return err ?: set_text_fact(info, FACT_ROOTS, &roots);
}

int metadata_write(const struct setup *setup, struct names *names)
{
	struct trace_info info __cleanup(trace_info_clear) = {};
	struct spool *spool = names->spool;
	int err = write_layout(setup, spool);

	err = err ?: write_formats(setup->tracing, spool);
	err = err ?: names_write(names, &info);
	err = err ?: machine_identify(&info);
	err = err ?: machine_describe(&info);
	err = err ?: describe_run(setup, &info);
	return err ?: spool_report(spool, part_write_info(spool->part, &info));
}
