// SPDX-License-Identifier: GPL-2.0-only
/* The digest of a tree, for people. */
#include <ctype.h>
#include <inttypes.h>

#include "output/tree/tree.h"
#include "util/containers/intern.h"
#include "util/text/escape.h"
#include "util/text/units.h"

#define FIGURE_WIDTH 9

enum guide {
	GUIDE_NONE,
	GUIDE_PASSING,
	GUIDE_BRANCH,
	GUIDE_LAST_BRANCH,
};

/* What the legend has to explain. */
enum legend {
	LEGEND_INLINE = BIT(0),
	LEGEND_UNTRACED = BIT(1),
	LEGEND_INFERRED = BIT(2),
	LEGEND_CHAIN = BIT(3),
	LEGEND_LOWER_BOUND = BIT(4),
	LEGEND_REPEAT = BIT(5),
	LEGEND_AT_LIMIT = BIT(6),
};

struct tree_table {
	struct writer *out;
	const struct tree_page *page;
	unsigned int legend;
};

static struct quantity format_weight(const struct tree *tree, int64_t value)
{
	double scaled = (double)value / (double)tree->scale;
	struct quantity result;

	if (tree_weight_metric(tree)->unit == UNIT_NS)
		return format_ns(scaled);
	snprintf(result.text, sizeof(result.text), "%.15g", scaled);
	return result;
}

static void write_weight(struct tree_table *table, int64_t value, bool lower_bound)
{
	struct quantity figure = format_weight(table->page->tree, value);

	writer_repeat(table->out, ' ', FIGURE_WIDTH - min(strlen(figure.text), FIGURE_WIDTH - 1UL));
	writer_char(table->out, lower_bound ? '~' : ' ');
	writer_str(table->out, figure.text);
	table->legend |= lower_bound ? LEGEND_LOWER_BOUND : 0;
}

static void write_figures(struct tree_table *table, const struct digest_line *line)
{
	const struct tree *tree = table->page->tree;
	int64_t total = tree_weight(tree, line->first).total,
		whole = tree_weight(tree, tree->top).total;

	if (tree_line_knows_calls(table->page, line))
		writer_printf(table->out, "%7" PRIu64, line->first->nr_frames);
	else
		writer_printf(table->out, "%7s", "-");
	write_weight(table, total, tree_is_lower_bound(table->page, line->first));
	writer_printf(table->out, " %5.1f%%", whole ? 100.0 * (double)total / (double)whole : 0);
	if (line->self)
		write_weight(table, line->self, false);
	else
		writer_repeat(table->out, ' ', FIGURE_WIDTH + 1);
	if (line->nr_hidden)
		write_weight(table, line->hidden, false);
	else
		writer_repeat(table->out, ' ', FIGURE_WIDTH + 1);
	writer_str(table->out, "  ");
}

static void write_guide(const struct tree_table *table, enum guide guide)
{
	static const char *const ascii[] = { "  ", "| ", "|-", "`-" };
	static const char *const lines[] = { "  ", "│ ", "├ ", "└ " };

	writer_str(table->out, (table->page->ascii ? ascii : lines)[guide]);
}

static void write_name(struct tree_table *table, const struct tree_node *node)
{
	const char *name = node->function->name;
	bool inferred = node->flags & FRAME_INFERRED;

	escape_terminal(table->out, name, intern_len(name));
	if (node->kind == FRAME_INLINE)
		writer_str(table->out, "[i]");
	else if (node->kind == FRAME_UNTRACED)
		writer_str(table->out, "[u]");
	if (inferred)
		writer_char(table->out, '?');
	if (node->flags & FRAME_AT_LIMIT) {
		writer_char(table->out, '!');
		table->legend |= LEGEND_AT_LIMIT;
	}
	table->legend |= (node->kind == FRAME_INLINE ? LEGEND_INLINE : 0) |
			 (node->kind == FRAME_UNTRACED ? LEGEND_UNTRACED : 0) |
			 (inferred ? LEGEND_INFERRED : 0);
	if (table->page->srcline && node->called_at.file) {
		writer_str(table->out, " at ");
		escape_terminal(table->out, node->called_at.file, intern_len(node->called_at.file));
		writer_printf(table->out, ":%u", node->called_at.line);
	}
}

static void write_arrow(struct tree_table *table)
{
	writer_str(table->out, table->page->callers_of ? "< " : "> ");
	table->legend |= LEGEND_CHAIN;
}

static void write_chain(struct tree_table *table, const struct tree_node *first,
			const struct tree_node *last)
{
	if (last != first) {
		write_chain(table, first, last->parent);
		writer_char(table->out, ' ');
		write_arrow(table);
	}
	write_name(table, last);
}

static void write_cut(struct tree_table *table, const struct digest_line *line)
{
	if (!line->nr_hidden)
		return;
	writer_printf(table->out, "  (%s+%" PRIu64, line->repeats ? "as above, " : "",
		      line->nr_hidden);
	/* Where interrupts are most of it, the hidden figure would mislead. */
	if (line->interrupts > line->hidden / 2)
		writer_printf(table->out, ", %s in interrupts",
			      format_weight(table->page->tree, line->interrupts).text);
	writer_char(table->out, ')');
	table->legend |= line->repeats ? LEGEND_REPEAT : 0;
}

/* The guides that pass a line, from the root down. An only child takes no column. */
struct guide_column {
	const struct guide_column *outer;
	enum guide guide;
};

static void write_columns(const struct tree_table *table, const struct guide_column *column)
{
	if (column) {
		write_columns(table, column->outer);
		write_guide(table, column->guide);
	}
}

/* Writes the line at @index and those under it. Returns the index of the next. */
static size_t write_subtree(struct tree_table *table, size_t index,
			    const struct guide_column *outer)
{
	const struct digest *digest = table->page->digest;
	const struct digest_line *line = &digest->lines[index++];
	const struct guide_column own = { outer, line->last_child ? GUIDE_NONE : GUIDE_PASSING };
	bool branches = line->depth && !line->only_child;

	write_figures(table, line);
	write_columns(table, outer);
	if (branches)
		write_guide(table, line->last_child ? GUIDE_LAST_BRANCH : GUIDE_BRANCH);
	else if (line->depth)
		write_arrow(table);
	write_chain(table, line->first, line->last);
	write_cut(table, line);
	writer_char(table->out, '\n');

	while (index < digest->count && digest->lines[index].depth > line->depth)
		index = write_subtree(table, index, branches ? &own : outer);
	return index;
}

static void write_marks(const struct tree_table *table)
{
	static const struct {
		enum legend bit;
		const char *text;
	} marks[] = {
		{ LEGEND_INLINE, "[i] inlined" },
		{ LEGEND_UNTRACED, "[u] not traced" },
		{ LEGEND_INFERRED, "? inferred" },
		{ LEGEND_AT_LIMIT, "! at the depth limit, so callees may be missing" },
		{ LEGEND_LOWER_BOUND, "~ a lower bound" },
	};
	const char *separator = "# ";

	if (table->legend & LEGEND_CHAIN) {
		writer_str(table->out,
			   table->page->callers_of ? "# a < b: b calls a" : "# a > b: a calls b");
		separator = "; ";
	}
	for (size_t i = 0; i < ARRAY_SIZE(marks); i++) {
		if (table->legend & marks[i].bit) {
			writer_printf(table->out, "%s%s", separator, marks[i].text);
			separator = "; ";
		}
	}
	if (*separator != '#')
		writer_char(table->out, '\n');
}

static void write_hidden_sums(const struct tree_table *table)
{
	const struct tree_page *page = table->page;
	struct digest_line sum = {};

	for (size_t i = 0; i < page->digest->count; i++) {
		sum.hidden += page->digest->lines[i].hidden;
		sum.nr_hidden += page->digest->lines[i].nr_hidden;
		sum.interrupts += page->digest->lines[i].interrupts;
	}
	if (!sum.nr_hidden)
		return;
	writer_printf(table->out, "# (+N): N more lines with --all. Hidden are %" PRIu64 " with %s",
		      sum.nr_hidden, format_weight(page->tree, sum.hidden).text);
	if (tree_weight_metric(page->tree)->unit != UNIT_NS)
		writer_printf(table->out, " %s", tree_weight_metric(page->tree)->name);
	if (sum.interrupts)
		writer_printf(table->out, ", of which %s in interrupts",
			      format_weight(page->tree, sum.interrupts).text);
	writer_char(table->out, '\n');
}

void tree_write_table(struct writer *out, const struct tree_page *page)
{
	const struct metric *metric = tree_weight_metric(page->tree);
	struct tree_table table = { out, page };
	const char *title = metric->unit == UNIT_CALLS ? "total" : metric->name;

	writer_printf(out, "# Calls%*c%s  Share%*s%*s  %s\n",
		      max(FIGURE_WIDTH + 2 - (int)strlen(title), 2), toupper(*title), title + 1,
		      FIGURE_WIDTH + 1, "Self", FIGURE_WIDTH + 1, "Hidden",
		      page->callers_of ? "Function and its callers" : "Function");
	if (page->digest->count)
		write_subtree(&table, 0, NULL);
	write_marks(&table);
	if (metric->sampled && page->tree->metrics.items[0].unit == UNIT_CALLS)
		writer_str(
			out,
			"# Calls are of the traced run, the rest of the sampled one; 0 means no sample\n");
	write_hidden_sums(&table);
}
