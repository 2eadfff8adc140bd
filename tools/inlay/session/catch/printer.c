// SPDX-License-Identifier: GPL-2.0-only
#include "session/catch/printer.h"

#include <fnmatch.h>
#include <inttypes.h>

#include "output/catch/catch.h"
#include "session/catch/hook.h"
#include "trace/pattern.h"
#include "util/log.h"
#include "util/signals.h"
#include "util/text/units.h"

struct printer {
	struct spike_sink sink;
	const struct catch_options *options;
	bool selects; /* a live watch has done that already */
	struct writer out;
	struct json json;
	struct spike_causes causes;
	uint64_t nr_ended, nr_left_out;
};

static void printer_clear(struct printer *printer)
{
	writer_clear(&printer->out);
	spike_causes_clear(&printer->causes);
}

static bool is_selected(const struct printer *printer, const struct explained_spike *spike)
{
	const struct catch_options *options = printer->options;
	const struct selection *selection = &options->common.selection;
	bool has_comm = !selection->comms.count, has_function = !selection->trace.count;

	for (size_t i = 0; i < selection->comms.count; i++)
		has_comm |= !fnmatch(selection->comms.items[i], spike->task->comm, 0);
	for (size_t i = 0; i < selection->trace.count; i++)
		has_function |= pattern_matches(selection->trace.items[i], spike->function,
						spike->module);
	return has_comm && has_function && spike->duration_ns >= options->above.ns &&
	       (!selection->tids.size || idset_has(&selection->tids, spike->task->pid)) &&
	       (!selection->cpus.size || idset_has(&selection->cpus, spike->cpu)) &&
	       (!options->count || printer->nr_ended < options->count);
}

static int print_spike(struct spike_sink *sink, const struct explained_spike *spike)
{
	struct printer *printer = container_of(sink, struct printer, sink);
	const struct catch_options *options = printer->options;
	/* A call that is stuck comes again when it ends, and is counted then. */
	bool has_ended = spike->outcome != CALL_STUCK;
	int err;

	if (printer->selects && !is_selected(printer, spike)) {
		printer->nr_left_out += has_ended;
		return 0;
	}
	printer->nr_ended += has_ended;
	if (has_ended && spike_causes_add(&printer->causes, spike))
		return -ENOMEM;
	if (!options->json)
		catch_write_spike(&printer->out, spike);
	else if (has_ended)
		catch_json_spike(&printer->json, spike);
	else
		catch_warn_stuck(spike);
	err = writer_flush(&printer->out);
	if (err || !options->exec || signals_caught())
		return err;
	return hook_run(options->exec, spike);
}

static int print_summary(struct printer *printer, const struct source *source)
{
	struct catch_summary summary = { .causes = &printer->causes };
	struct watch_totals totals;

	if (spikes_get_totals(source, &totals))
		summary.totals = &totals;
	spike_causes_sort(&printer->causes);
	if (printer->options->json)
		catch_json_end(&printer->json, &summary);
	else
		catch_write_summary(&printer->out, &summary);
	if (printer->nr_left_out)
		log_note("the options leave out %" PRIu64 " spike%s", printer->nr_left_out,
			 plural(printer->nr_left_out));
	if (summary.totals && totals.nr_lost)
		log_warning("%" PRIu64
			    " events were lost, so calls may be missing, and time unknown\n"
			    "give the kernel larger buffers with -m, or watch fewer tasks",
			    totals.nr_lost);
	return writer_flush(&printer->out);
}

int print_spikes(const struct catch_options *options, struct source *source,
		 struct symbols *symbols)
{
	struct printer printer __cleanup(
		printer_clear) = { { print_spike }, options, !source->is_stream };
	int err, summary_err;

	writer_init(&printer.out, STDOUT_FILENO, "standard output");
	if (options->json)
		catch_json_begin(&printer.json, &printer.out);
	err = spikes_run(source, symbols, &printer.sink);
	/* What was caught before a failure is still worth having, and the JSON must be whole. */
	summary_err = printer.out.err ? 0 : print_summary(&printer, source);
	return err ? err : summary_err;
}
