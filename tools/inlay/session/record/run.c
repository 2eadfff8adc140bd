// SPDX-License-Identifier: GPL-2.0-only
#include "session/record/run.h"

#include <sys/stat.h>

#include "format/part/chunks.h"
#include "format/part/join.h"
#include "session/catch/spikes.h"
#include "session/sample_summary.h"
#include "session/samples.h"
#include "session/summary.h"
#include "util/clock.h"
#include "util/containers/map.h"
#include "util/log.h"
#include "util/text/units.h"

#define PROGRESS_MS 250
/* As many as the kernel's saved_cmdlines can hold. */
#define MAX_CMDLINES 32768

/* A read of the finished stream, which makes the symbols look up all that a view will ask. */
struct final_read {
	struct sink sink;
	struct session_options options; /* borrows from those of the command */
	struct session session;
	struct map comms; /* by pid */
	bool has_events; /* their places are looked up only for a sink that takes text */
	bool done;
};

static void final_read_clear(struct final_read *reading)
{
	session_close(&reading->session);
	map_clear(&reading->comms);
}

static int note_task(struct sink *sink, struct task *task, struct frame *frame,
		     const struct frame_records *records)
{
	struct map *comms = &container_of(sink, struct final_read, sink)->comms;

	if (frame->parent || task->pid <= 0 || comms->count >= MAX_CMDLINES)
		return 0;
	return map_put(comms, task->pid, 0, (void *)task->comm);
}

static int ignore_sample(struct sample_sink *sink, const struct sample *sample,
			 const struct source_stack *stack)
{
	return 0;
}

static int ignore_text(struct sink *sink, struct task *task, const struct record *record,
		       int indent)
{
	return 0;
}

static int ignore_spike(struct spike_sink *sink, const struct explained_spike *explanation)
{
	return 0;
}

static int read_recording(struct final_read *reading, const char *path, struct debuginfo *debuginfo)
{
	unsigned int needs = NEEDS_SOURCES | NEEDS_SAMPLES | NEEDS_TRACE_OR_SPIKES |
			     (reading->has_events ? NEEDS_LINES : 0);
	int err;

	session_close(&reading->session);
	reading->sink = (struct sink){ .open = sink_ignore,
				       .close = note_task,
				       .wants_records = reading->has_events,
				       .text = ignore_text };
	err = session_open_file(&reading->session, &reading->options, needs, path, debuginfo);
	if (!err && source_is_watch(reading->session.source))
		err = spikes_run(reading->session.source, reading->session.symbols,
				 &(struct spike_sink){ ignore_spike });
	else if (!err && !reading->session.sampled)
		err = session_run(&reading->session, &reading->sink);
	if (!err && reading->session.source->info.sampling.nr_counters)
		err = samples_run(&reading->session, &(struct sample_sink){ ignore_sample });
	reading->done = !err;
	return err;
}

static int pid_order(const void *a, const void *b)
{
	return compare(((const struct map_entry *)a)->key1, ((const struct map_entry *)b)->key1);
}

/* Without them, trace-cmd only shows fewer names. */
static void list_cmdlines(const struct map *comms, struct writer *out)
{
	struct map_entry *sorted __cleanup(memory_release) = calloc(comms->count + 1,
								    sizeof(*sorted));
	size_t count = 0;

	if (!sorted)
		return;
	map_for_each(entry, comms)
		sorted[count++] = *entry;
	array_sort(sorted, count, sizeof(*sorted), pid_order);
	for (size_t i = 0; i < count; i++) {
		const char *comm = sorted[i].value;

		if (*comm && !strchr(comm, '\n'))
			writer_printf(out, "%d %s\n", (int)sorted[i].key1, comm);
	}
}

static int append_untraced(const struct record_file *file, const struct untraced_result *untraced)
{
	const struct trace_info *extra = &untraced->info;
	struct part_writer *part __cleanup(part_writer_release) = NULL;
	int err = part_writer_resume(file->part_fd, &part);

	for (size_t i = 0; !err && i < extra->nr_facts; i++)
		err = part_write_fact(part, extra->facts[i].key, extra->facts[i].value);
	if (!err && untraced->samples_fd >= 0)
		err = part_join_samples(part, untraced->samples_fd);
	return err ? log_fail(err, "cannot write %s: %s", file->part_path, strerror(-err)) : 0;
}

static int append_symbols(const struct record_file *file, struct symbols *symbols)
{
	struct part_writer *part __cleanup(part_writer_release) = NULL;
	struct writer stored __cleanup(writer_clear) = {};
	int err = symbols_export(symbols, &stored);

	if (err)
		return err;
	if (stored.err)
		return stored.err;
	err = part_writer_resume(file->part_fd, &part);
	if (!err)
		err = part_write_stored_symbols(part, stored.data, stored.len);
	return err ? log_fail(err, "cannot write %s: %s", file->part_path, strerror(-err)) : 0;
}

/* Fails only if the user asked for debug info. */
static int store_symbols(struct final_read *reading, const struct session_options *options,
			 struct debuginfo *debuginfo, const struct record_file *file)
{
	int err;

	reading->options = (struct session_options){ .debuginfo = options->debuginfo,
						     .inline_mode = options->inline_mode,
						     .call_sites = options->call_sites,
						     .force = options->force };
	err = read_recording(reading, file->part_path, debuginfo);
	if (!err && reading->session.symbols)
		err = append_symbols(file, reading->session.symbols);
	if (!err)
		return 0;

	log_warning("no debug info is stored in the recording\n"
		    "name the traced kernel's vmlinux with -k when you read it");
	if (!reading->done) {
		reading->options = (struct session_options){ .inline_mode = INLINE_OFF };
		read_recording(reading, file->part_path, debuginfo);
	}
	return options->debuginfo.required ? err : 0;
}

static int trace_to_end(struct capture *capture, const struct record_file *file)
{
	uint64_t start_ns = clock_now_ns(), size = 0;
	int state;

	/* Waking for each chunk would put more of inlay itself into the trace. */
	do {
		uint64_t beyond = UINT64_MAX;

		state = capture_wait(capture, PROGRESS_MS, &beyond);
		size = state < 0 ? size : beyond;
		log_progress("recording: %.0f s, %s; Ctrl-C ends it",
			     (double)(clock_now_ns() - start_ns) / NSEC_PER_SEC,
			     format_size(size).text);
	} while (!state);
	log_progress_end();
	if (state < 0)
		return log_fail(state, "what was recorded until then is in %s", file->part_path);
	return 0;
}

static int commit(struct record_file *file, const struct final_read *reading)
{
	struct writer cmdlines __cleanup(writer_clear) = {};
	struct stat status;
	int err;

	list_cmdlines(&reading->comms, &cmdlines);
	err = record_file_commit(file, writer_string(&cmdlines) ?: "");
	if (!err && !stat(file->path, &status))
		log_note("wrote %s (%s)", file->path, format_size(status.st_size).text);
	return err;
}

int record_keep(struct record_file *file, const struct session_options *options,
		struct debuginfo *debuginfo)
{
	struct final_read reading __cleanup(final_read_clear) = {};
	int symbols_err = store_symbols(&reading, options, debuginfo, file);
	int err = commit(file, &reading);

	return err ? err : symbols_err;
}

static int summarize(const struct session *session)
{
	const struct sampling *sampling = &session->source->info.sampling;

	if (sampling->nr_counters && !session->sampled)
		summarize_samples(sampling, &session->sample_stats);
	return session_summarize(session);
}

/* Makes the trace.dat of a stream that has its end. @capture is NULL if nothing was traced. */
static int finish(struct record_file *file, const struct session_options *options,
		  struct debuginfo *debuginfo, const struct untraced_result *untraced,
		  struct capture *capture)
{
	struct final_read reading __cleanup(
		final_read_clear) = { .has_events = options->selection.events.count };
	int untraced_err = append_untraced(file, untraced);
	int symbols_err = store_symbols(&reading, options, debuginfo, file);
	int summary_err, err;

	if (capture)
		capture_explain(capture);
	err = commit(file, &reading);
	summary_err = reading.done ? summarize(&reading.session) : 0;
	if (summary_err)
		return summary_err;
	if (err)
		return err;
	return untraced_err ? untraced_err : symbols_err;
}

int record_run(struct capture *capture, const struct session_options *options,
	       struct debuginfo *debuginfo, const struct untraced_result *untraced,
	       const char *path)
{
	struct record_file file __cleanup(record_file_close) = {};
	int err = record_file_open(&file, path);

	if (err)
		return err;
	err = capture_start(capture, file.part_fd, file.part_path);
	if (err) {
		record_file_remove(&file);
		return err;
	}
	err = trace_to_end(capture, &file);
	if (err)
		return err;
	err = finish(&file, options, debuginfo, untraced, capture);
	return !err && capture_result(capture)->end == CAPTURE_DISK_FULL ? -ENOSPC : err;
}

int record_sampled_run(struct sampled_run *run, const struct session_options *options,
		       struct debuginfo *debuginfo, const char *path)
{
	struct record_file file __cleanup(record_file_close) = {};
	struct trace_info facts __cleanup(trace_info_clear) = {};
	struct capture_result result;
	int err = record_file_open(&file, path);

	if (err)
		return err;
	err = sampled_run_record(run, file.part_fd, file.part_path, &facts, &result);
	if (err && !sampled_run_has_started(run)) {
		record_file_remove(&file);
		return err;
	}
	if (err)
		return log_fail(err, "what was recorded until then is in %s", file.part_path);
	err = finish(&file, options, debuginfo, &(struct untraced_result){ facts, -1 }, NULL);
	return !err && result.end == CAPTURE_DISK_FULL ? -ENOSPC : err;
}
