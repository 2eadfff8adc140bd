// SPDX-License-Identifier: GPL-2.0-only
#include "session/views/tree.h"

#include <langinfo.h>
#include <locale.h>

#include "analysis/tree/merge.h"
#include "output/tree/tree.h"
#include "session/merged_tree.h"
#include "session/stacks.h"
#include "session/view.h"
#include "util/log.h"

static bool locale_is_utf8(void)
{
	locale_t locale = newlocale(LC_CTYPE_MASK, "", NULL);
	bool is_utf8 = locale && strcmp(nl_langinfo_l(CODESET, locale), "UTF-8") == 0;

	if (locale)
		freelocale(locale);
	return is_utf8;
}

static int write_page(const struct tree_options *options, const struct session *session,
		      const struct tree *tree, struct writer *out)
{
	struct digest digest __cleanup(digest_clear) = {};
	const struct tree_page page = { .tree = tree,
					.digest = &digest,
					.callers_of = options->callers_of,
					.ascii = options->ascii || !locale_is_utf8(),
					.srcline = options->srcline };
	const struct provenance run = session_provenance(session);

	if (digest_make(&digest, tree, options->all ? 0 : options->max_lines))
		return -ENOMEM;
	if (options->json)
		tree_write_json(out, &page, &run);
	else
		tree_write_table(out, &page);
	return 0;
}

static int write_tree(void *context, struct session *session, struct writer *out)
{
	struct tree *tree __cleanup(tree_release) = NULL;
	struct tree *callers __cleanup(tree_release) = NULL;
	const struct tree_options *options = context;
	int err = merged_tree_read(session, &options->stacks, &tree);

	if (err)
		return err;
	if (!options->callers_of)
		return write_page(options, session, tree, out);

	err = tree_of_callers(tree, options->callers_of, &callers);
	if (err)
		return err;
	if (!callers->top->first_child)
		log_warning("%s has no call of %s", session->source->info.name,
			    options->callers_of);
	return write_page(options, session, callers, out);
}

int tree_show(struct tree_options *tree, struct session_options *options)
{
	const struct view view = { .needs = stacks_needs(&tree->stacks) | NEEDS_FOLDED |
					    (tree->srcline ? NEEDS_SOURCES : 0),
				   .output = tree->output,
				   .write = write_tree,
				   .context = tree };

	tree->stacks.positions = tree->srcline;
	return view_show(&view, options);
}
