// SPDX-License-Identifier: GPL-2.0-only
#include "cmd/options/sampling.h"

#include "analysis/profile/tree.h"
#include "util/text/units.h"

static int parse_sample(void *field, const char *value)
{
	struct session_options *options = field;

	options->sample = true;
	options->no_sample = false;
	if (value && (parse_uint(value, &options->sample_hz) || !options->sample_hz))
		return -EINVAL;
	return 0;
}

static int set_no_sample(void *field, const char *value)
{
	struct session_options *options = field;

	options->sample = false;
	options->no_sample = true;
	return 0;
}

const struct option_spec sampling_options[] = {
	{ 0, "sample", "[HZ]", OPTION_CUSTOM, 0,
	  "sample HZ times a second (default: 3000), and do not trace; of a file, use the samples",
	  parse_sample },
	{ 0, "no-sample", NULL, OPTION_CUSTOM, 0, "use the trace alone", set_no_sample },
	{},
};

int parse_weight(void *field, const char *value)
{
	static const char *const words[] = {
		[WEIGHT_TIME] = "time",
		[WEIGHT_CALLS] = "calls",
		[WEIGHT_SAMPLES] = "samples",
	};
	struct tree_config *config = field;

	config->weight = 0;
	while (config->weight < ARRAY_SIZE(words) && strcmp(value, words[config->weight]) != 0)
		config->weight++;
	config->counter = config->weight == WEIGHT_COUNTER ? value : NULL;
	return *value ? 0 : -EINVAL;
}

static const struct option_group *find_group(const struct option_group *groups,
					     int (*parse)(void *, const char *))
{
	while (groups->specs && groups->specs->parse != parse)
		groups++;
	return groups->specs ? groups : NULL;
}

static int follow_weight(struct session_options *options, const struct command *command,
			 const struct tree_config *config)
{
	if (config->weight == WEIGHT_CALLS && options->sample)
		return usage_error(command, "samples cannot count calls: use --weight=samples");
	if (config->weight < WEIGHT_SAMPLES)
		return 0;
	options->sample = true;
	if (!config->counter || options->inputs.count)
		return 0;
	return strlist_add(&options->counters, config->counter);
}

static int check_sampling(const struct session_options *options, const struct command *command)
{
	if (options->no_sample)
		return usage_error(command, "a counter needs samples: leave out --no-sample");
	if (options->sample && options->selection.events.count)
		return usage_error(command,
				   "-e %s is a trace event, and a sampled run has no trace",
				   options->selection.events.items[0].pattern);
	if (options->list_functions || options->dry_run)
		return usage_error(command, "-F and --dry-run are for tracing, not for sampling");
	if (options->inputs.count && options->sample_hz)
		return usage_error(command, "the rate of '%s' is set: give --sample without one",
				   options->inputs.items[0]);
	if (options->inputs.count && options->counters.count)
		return usage_error(command,
				   "-e chooses the counters of a live run; for '%s', use --weight",
				   options->inputs.items[0]);
	return 0;
}

int sampling_options_settle(struct session_options *options, const struct command *command,
			    const struct option_group *groups)
{
	const struct option_group *stacks = find_group(groups, parse_weight);
	int err;

	if (options->counters.count && !find_group(groups, parse_sample))
		return usage_error(command,
				   "%s takes no counter such as '%s': it needs a trace\n"
				   "a trace event is written SYSTEM:NAME, as in sched:sched_switch",
				   command->name, options->counters.items[0]);
	/* record has no --weight, and may take counters beside a trace. */
	options->sample |= stacks && options->counters.count;
	err = stacks ? follow_weight(options, command, stacks->fields) : 0;
	if (err || !(options->sample || options->counters.count))
		return err;
	return check_sampling(options, command);
}
