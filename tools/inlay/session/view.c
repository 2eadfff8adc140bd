// SPDX-License-Identifier: GPL-2.0-only
#include "session/view.h"

#include "util/io/outfile.h"
#include "util/log.h"

/* -o must name neither the trace nor debug info. */
static int open_output(struct outfile *out, const char *path, const struct session_options *options)
{
	int err = outfile_spare(path, options->inputs.count ? options->inputs.items[0] : NULL);

	if (!err)
		err = outfile_spare(path, options->debuginfo.vmlinux);
	if (!err)
		err = outfile_spare_debuginfo(path, &options->debuginfo.modules);
	if (err)
		return err;
	return outfile_open(out, path, 0666);
}

int view_show(const struct view *view, struct session_options *options)
{
	struct outfile out __cleanup(outfile_discard) = {};
	struct session session __cleanup(session_close) = {};
	int err;

	/* The output first: a wrong path must not cost a live run. */
	err = open_output(&out, view->output, options);
	if (err)
		return err;
	if (view->terminal_error && isatty(out.writer.fd))
		return log_fail(-EINVAL, "%s", view->terminal_error);

	err = session_open(&session, options, view->needs);
	if (err || !session.source)
		return err;
	err = view->write(view->context, &session, &out.writer);
	if (err)
		return err;
	err = outfile_commit(&out);
	if (err)
		return err;
	if (view->summarize)
		return view->summarize(view->context, &session);
	return session_summarize(&session);
}
