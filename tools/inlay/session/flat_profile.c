// SPDX-License-Identifier: GPL-2.0-only
#include "session/flat_profile.h"

#include "session/join.h"
#include "session/samples.h"
#include "session/stacks.h"
#include "util/log.h"

static bool needs_durations(enum flat_order order)
{
	return order == SORT_P50 || order == SORT_P99 || order == SORT_MAX;
}

static int read_joined(struct session *session, struct flat_profile *profile)
{
	const char *mismatch;
	struct tree *samples;
	int err;

	profile->tree->observe = NULL;
	err = session_run(session, &profile->tree->sink);
	if (!err)
		err = tree_finish(profile->tree);
	if (!err)
		err = samples_read_tree(session, &profile->tree->config, &samples);
	if (err)
		return err;
	session->sampled = true;
	mismatch = join_find_mismatch(session);
	if (mismatch)
		log_warning("the cost of a call is not known: %s", mismatch);
	return flat_join(profile, samples, !mismatch);
}

static int read_sampled(struct session *session, struct flat_profile *profile)
{
	enum flat_order order = profile->config.order;
	struct tree *samples;
	int err;

	if (order != SORT_TOTAL && order != SORT_SELF && order != SORT_NAME)
		return log_fail(-EINVAL, "samples know no single calls to sort by\n"
					 "use --sort total, self or name");
	err = samples_read_tree(session, &profile->tree->config, &samples);
	if (!err)
		flat_use_samples(profile, samples);
	return err;
}

int flat_profile_read(struct session *session, const struct flat_config *config,
		      struct flat_profile *profile)
{
	int err = flat_init(profile, config);

	if (err)
		return err;
	if (join_is_possible(session, &config->stacks) && config->by == BY_FUNCTION &&
	    !config->callers_of && !needs_durations(config->order))
		err = read_joined(session, profile);
	else if (session->sampled)
		err = read_sampled(session, profile);
	else
		err = stacks_fill(session, profile->tree);
	return err ? err : flat_finish(profile);
}
