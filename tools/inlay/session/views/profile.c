// SPDX-License-Identifier: GPL-2.0-only
#include "session/views/profile.h"

#include "output/profile/flat.h"
#include "session/flat_profile.h"
#include "session/view.h"
#include "util/log.h"

struct profile_view {
	const struct profile_options *options;
	size_t nr_rows;
};

static int write_profile(void *context, struct session *session, struct writer *out)
{
	struct flat_profile profile __cleanup(flat_clear) = {};
	struct profile_view *view = context;
	const struct flat_config *config = &view->options->flat;
	struct provenance run;
	int err;

	if (!session->symbols && config->by == BY_FILE)
		return log_fail(-ENOENT, "--by file needs debug info\n"
					 "name the traced kernel's vmlinux with -k");
	if (!session->symbols && config->by == BY_SITE)
		log_warning("without debug info, all call sites in one caller share a row");

	err = flat_profile_read(session, config, &profile);
	if (err)
		return err;

	view->nr_rows = profile.nr_rows;
	run = session_provenance(session);
	if (view->options->json)
		flat_write_json(out, &profile, &run);
	else
		flat_write_table(out, &profile);
	return 0;
}

static int summarize(void *context, const struct session *session)
{
	const struct profile_view *view = context;
	const char *function = view->options->flat.callers_of;

	if (function && !view->nr_rows)
		log_warning("%s has no call of %s", session->source->info.name, function);
	return session_summarize(session);
}

int profile_show(const struct profile_options *profile, struct session_options *options)
{
	/* Only its file tells a static function from another of its name. */
	const struct view view = { .needs = NEEDS_TIMES | NEEDS_SOURCES | NEEDS_SAMPLES,
				   .output = profile->output,
				   .write = write_profile,
				   .summarize = summarize,
				   .context = &(struct profile_view){ profile } };

	return view_show(&view, options);
}
