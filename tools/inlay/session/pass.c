// SPDX-License-Identifier: GPL-2.0-only
#include "session/pass.h"

#include <signal.h>

#include "stacks/resolver.h"
#include "util/log.h"
#include "util/text/units.h"

/* A live trace is stopped as by Ctrl-C, and read to its end, where it says what it has lost. */
static int stop_early(struct source *source)
{
	const struct event *events;
	int count = 0;

	if (source->is_stream && source->info.format != FORMAT_TEXT) {
		raise(SIGUSR1);
		do
			count = source_read(source, &events);
		while (count > 0);
	}
	return count;
}

/* *@place follows the start of the batch at hand. */
static int feed(struct source *source, struct graph *graph, bool show_progress, uint64_t *place)
{
	const struct event *events;
	int count;

	while ((count = source_read(source, &events)) > 0) {
		int err = graph_feed(graph, events, count);

		*place = events->place;
		if (err)
			return err;
		if (graph_has_enough(graph)) {
			count = stop_early(source);
			break;
		}
		if (show_progress)
			log_progress("reading: %.0f%% of %s",
				     100.0 * source->bytes_done / source->bytes_total,
				     format_size(source->bytes_total).text);
	}
	return count < 0 ? count : graph_finish(graph);
}

/* Frees @graph first, as a message needs memory too. */
static void explain_no_memory(const struct trace_info *info, struct graph *graph, uint64_t place)
{
	size_t nr_tasks = graph_nr_tasks(graph);

	graph_free(graph);
	log_error("%s: cannot keep what is needed after %s %llu, with %zu live tasks\n"
		  "allow more memory, or use the part before that place",
		  info->name, place_unit(info), (unsigned long long)place, nr_tasks);
}

int pass_run(struct source *source, const struct graph_config *config, struct symbols *symbols,
	     struct sink *sink, struct graph_stats *stats)
{
	/* A progress line would tear the lines that are being printed. */
	bool show_progress = source->bytes_total && (!sink->idle || !isatty(STDOUT_FILENO));
	struct graph *graph __cleanup(graph_release) = NULL;
	uint64_t place = 0;
	int err = graph_new(config, &source->info, symbols, sink, &graph);

	if (err)
		return err;
	err = feed(source, graph, show_progress, &place);
	if (show_progress)
		log_progress_end();
	*stats = *graph_get_stats(graph);
	if (err == -ENOMEM)
		explain_no_memory(&source->info, take(graph), place);
	return err;
}

int pass_survey(struct source *source, struct symbols *symbols, bool infer,
		struct overhead *observer)
{
	static const struct selection everything;
	const struct graph_config config = { &everything, .infer = infer, .observer = observer };
	struct sink sink = { .open = sink_ignore, .close = sink_ignore };
	struct graph_stats stats;
	int err = pass_run(source, &config, symbols, &sink, &stats), rewind_err;

	if (err && err != -ESTALE)
		return err;
	rewind_err = source_rewind(source);
	return rewind_err ? rewind_err : err;
}

int pass_survey_samples(struct source *source, struct symbols *symbols)
{
	struct stack_resolver *resolver __cleanup(stack_resolver_release) = NULL;
	int err = stack_resolver_new(symbols, &resolver), rewind_err;
	struct source_stack stack;
	struct sample sample;

	while (!err && (err = source_read_sample(source, &sample)) > 0)
		err = sample.type == SAMPLE_KERNEL ?
			      stack_resolve_sample(resolver, &sample, &stack) :
			      0;
	if (err && err != -ESTALE)
		return err;
	rewind_err = source_rewind(source);
	return rewind_err ? rewind_err : err;
}
