// SPDX-License-Identifier: GPL-2.0-only
#include "output/graph/error_origin.h"

#include "output/graph/body.h"
#include "util/text/errnames.h"
#include "util/text/escape.h"

void error_origin_print(struct writer *out, const struct graph_style *style,
			const struct error_origin *origin)
{
	const char *name = errno_name(origin->error);

	body_highlight(out, style, HIGHLIGHT_ERROR);
	if (name)
		writer_printf(out, " /* error: %s starts ", name);
	else
		writer_printf(out, " /* error: -%d starts ", origin->error);
	if (origin->hidden) {
		writer_str(out, "below what is shown, in ");
		escape_terminal(out, origin->function->name, strlen(origin->function->name));
	} else {
		writer_str(out, "here");
	}
	if (origin->last_callee) {
		writer_str(out, "; its last call was ");
		escape_terminal(out, origin->last_callee->name, strlen(origin->last_callee->name));
		if (origin->last_called_at->file) {
			writer_str(out, " at ");
			body_print_position(out, origin->last_called_at);
		}
	}
	writer_str(out, " */");
	body_highlight(out, style, HIGHLIGHT_NONE);
}
