// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/profile/tree_samples.h"

#include "util/log.h"

_Static_assert(MAX_METRICS >= MAX_COUNTERS + 2, "no room for the samples and their time");

static struct tree_node *get_stack(struct tree *tree, const struct sample *sample,
				   const struct source_stack *stack)
{
	const struct task task = { sample->pid, sample->cpu, sample->comm };
	struct tree_node *node = tree_root(tree, &task, sample->cpu);

	for (size_t i = 0; node && i < stack->nr_frames; i++) {
		const struct stack_frame *frame = &stack->frames[i];

		node = tree_child(tree, node, frame->function, frame->kind,
				  i ? &frame[-1].position : NULL);
		if (node) {
			node->flags |= frame->flags;
			node->sampled_file = node->sampled_file ?: frame->position.file;
			node->symbol = node->symbol ?: frame->symbol;
		}
	}
	if (!node || !tree->config.lines)
		return node;
	return tree_child(tree, node, tree->top->function, FRAME_MARKER,
			  &stack->frames[stack->nr_frames - 1].position);
}

static bool add_overflows(struct tree_node *node, int metric, int64_t amount)
{
	return metric >= 0 && __builtin_add_overflow(node->values[metric].self, amount,
						     &node->values[metric].self);
}

static int add_sample(struct sample_sink *sink, const struct sample *sample,
		      const struct source_stack *stack)
{
	struct sample_tree *summer = container_of(sink, struct sample_tree, sink);
	struct tree_node *node = get_stack(summer->tree, sample, stack);

	if (!node)
		return -ENOMEM;
	if (add_overflows(node, SAMPLED_COUNT, sample->counter ? 0 : 1 + sample->nr_more) ||
	    add_overflows(node, summer->time, sample_ns(summer->sampling, sample)) ||
	    add_overflows(node, summer->counters[sample->counter],
			  sample_count(summer->sampling, sample)))
		return log_fail(-EOVERFLOW, "the samples add up to too much: the file is damaged");
	return 0;
}

static int add_metric(struct metric_set *metrics, const char *name, enum metric_unit unit)
{
	metrics->items[metrics->count] = (struct metric){ name, unit, .sampled = true };
	return metrics->count++;
}

static int find_weight(const struct sample_tree *summer, const struct tree_config *config)
{
	int counter;

	if (config->weight == WEIGHT_CALLS)
		return -1;
	if (config->weight == WEIGHT_SAMPLES)
		return SAMPLED_COUNT;
	if (config->weight == WEIGHT_TIME)
		return summer->time < 0 ? summer->counters[0] : summer->time;
	counter = sampling_find_counter(summer->sampling, config->counter);
	if (counter < 0)
		return -1;
	return summer->counters[counter] < 0 ? summer->time : summer->counters[counter];
}

int sample_tree_init(struct sample_tree *summer, const struct tree_config *config,
		     const struct sampling *sampling)
{
	struct metric_set metrics = { .items = { METRIC_SAMPLES }, .count = 1 };
	int weight;

	*summer = (struct sample_tree){ .sink.add = add_sample, .sampling = sampling, .time = -1 };
	if (sampling->ns_per_count > 0)
		summer->time = add_metric(&metrics, METRIC_TIME.name, UNIT_NS);
	for (unsigned int i = 0; i < sampling->nr_counters; i++) {
		const char *name = sampling->counters[i].name;
		bool is_time = !i && summer->time >= 0 &&
			       (strstr(name, "-clock") || sampling_is_off_cpu(sampling));

		summer->counters[i] = is_time ? -1 : add_metric(&metrics, name, UNIT_EVENTS);
	}
	weight = find_weight(summer, config);
	if (weight < 0)
		return -ENOENT;
	metrics.weight = weight;
	return tree_new(config, &metrics, &summer->tree);
}
