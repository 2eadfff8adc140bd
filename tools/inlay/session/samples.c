// SPDX-License-Identifier: GPL-2.0-only
#include "session/samples.h"

#include "analysis/profile/tree_samples.h"
#include "capture/counters/counter_types.h"
#include "stacks/filter.h"
#include "stacks/resolver.h"
#include "util/log.h"
#include "util/text/units.h"

#define SAMPLES_PER_PROGRESS 4096

struct sample_pass {
	struct sample_filter *filter;
	struct stack_resolver *resolver;
	struct sample_sink *sink;
	struct sample_stats *stats;
};

static void sample_pass_clear(struct sample_pass *pass)
{
	sample_filter_free(pass->filter);
	stack_resolver_free(pass->resolver);
}

static void count(struct sample_stats *stats, const struct sample *sample,
		  const struct source_stack *stack)
{
	uint64_t nr = 1 + sample->nr_more;

	stats->nr_taken += nr;
	if (sample->counter)
		return;
	stats->nr_samples += nr;
	stats->nr_user += nr * (sample->type == SAMPLE_USER);
	stats->nr_inlined += nr * (stack->frames[stack->nr_frames - 1].kind == FRAME_INLINE);
	stats->nr_unresolved += nr * stack->has_unresolved;
	stats->nr_inferred += nr * stack->has_inferred;
	stats->nr_truncated += nr * sample->stack.truncated;
	stats->nr_after_irq_enable += nr * stack->after_irq_enable;
}

static int take_sample(struct sample_pass *pass, const struct sample *sample)
{
	struct source_stack stack;
	int err = sample_filter_selects(pass->filter, sample);

	pass->stats->nr_read += sample->type == SAMPLE_FORK ? 0 : 1 + sample->nr_more;
	if (err <= 0)
		return err;
	err = stack_resolve_sample(pass->resolver, sample, &stack);
	if (!err)
		err = sample_filter_trim(pass->filter, &stack);
	if (err || !stack.nr_frames)
		return err;
	count(pass->stats, sample, &stack);
	return pass->sink->add(pass->sink, sample, &stack);
}

static int take_all(struct sample_pass *pass, struct source *source)
{
	struct sample sample;
	int result;

	while ((result = source_read_sample(source, &sample)) > 0) {
		result = take_sample(pass, &sample);
		if (result)
			break;
		if (source->bytes_total && pass->stats->nr_read % SAMPLES_PER_PROGRESS == 0)
			log_progress("reading: %.0f%% of %s",
				     100.0 * source->bytes_done / source->bytes_total,
				     format_size(source->bytes_total).text);
	}
	log_progress_end();
	return result;
}

int samples_run(struct session *session, struct sample_sink *sink)
{
	const struct session_options *options = session->options;
	struct strlist roots __cleanup(strlist_clear) = {};
	struct selection selection;
	const struct sample_filter_config config = {
		.selection = &selection,
		.hide = &options->hide,
		.no_inline = options->inline_mode == INLINE_OFF,
		.separate_irqs = options->irqs == IRQS_SEPARATE,
		.drop_irqs = options->irqs == IRQS_DROP,
	};
	struct sample_pass pass __cleanup(sample_pass_clear) = { .sink = sink,
								 .stats = &session->sample_stats };

	session->sample_stats = (struct sample_stats){};
	if (session_selection(session, &roots, &selection) ||
	    sample_filter_new(&config, &pass.filter) ||
	    stack_resolver_new(session->symbols, &pass.resolver))
		return -ENOMEM;
	return session_explain(session, take_all(&pass, session->source));
}

static int refuse_weight(const struct trace_info *info, const struct tree_config *config)
{
	struct writer names __cleanup(writer_clear) = {};

	if (config->weight == WEIGHT_CALLS)
		return log_fail(-EINVAL, "samples cannot count calls\n"
					 "use --weight=samples, or trace without --sample");
	for (unsigned int i = 0; i < info->sampling.nr_counters; i++)
		writer_printf(&names, i ? ", %s" : "%s", info->sampling.counters[i].name);
	return log_fail(-ENOENT, "%s has no samples of %s, only of %s\nrecord with -e %s",
			info->name, config->counter, writer_string(&names) ?: "", config->counter);
}

int samples_read_tree(struct session *session, const struct tree_config *config, struct tree **ret)
{
	const struct trace_info *info = &session->source->info;
	struct tree *tree __cleanup(tree_release) = NULL;
	struct tree_config own = *config;
	struct sample_tree summer;
	int err;

	/* It may be an alias. */
	if (own.counter && sampling_find_counter(&info->sampling, own.counter) < 0 &&
	    counter_type_find(own.counter))
		own.counter = counter_type_find(own.counter)->name;
	err = sample_tree_init(&summer, &own, &info->sampling);
	if (err)
		return err == -ENOENT ? refuse_weight(info, &own) : err;
	tree = summer.tree;
	if (own.root == ROOT_CPU && info->sampling.is_foreign && !(info->content & TRACE_HAS_CPU))
		log_warning("%s has no CPU column: every sample counts for cpu0", info->name);
	err = samples_run(session, &summer.sink);
	if (err)
		return err;
	err = tree_finish(tree);
	if (!err)
		*ret = take(tree);
	return err;
}
