// SPDX-License-Identifier: GPL-2.0-only
#include "input/text/prefix.h"

#include "input/text/columns.h"
#include "input/text/parse.h"

#define ENOUGH_VOTES 200
#define SHAPE_WORD 'w'
/* The kernel's time is "%5lu.%06lu". */
#define SECONDS_WIDTH 5
#define FRACTION_DIGITS 6

static bool is_word_char(char c)
{
	return is_letter(c) || is_digit(c) || c == '_' || (c & 0x80);
}

/* A word runs on through the dots and slashes of a path, a host or a number. */
static char scan_mark(struct slice *text)
{
	char first = *text->at++;

	/* grep ends a prefix with a dash on the lines around a match. */
	if (!is_word_char(first))
		return first == '-' ? ':' : (first ?: '?');
	while (!slice_empty(*text) &&
	       (is_word_char(*text->at) ||
		(slice_len(*text) > 1 && is_one_of(*text->at, "./") && is_word_char(text->at[1]))))
		text->at++;
	return SHAPE_WORD;
}

void prefix_shape_of(struct slice prefix, struct prefix_shape *ret)
{
	char *mark = ret->marks;

	*ret = (struct prefix_shape){};
	while (!slice_empty(prefix = slice_trim(prefix)))
		*mark++ = scan_mark(&prefix);
}

bool prefix_scan(struct slice *text, const struct prefix_shape *shape)
{
	struct slice rest = *text;

	for (const char *mark = shape->marks; *mark; mark++) {
		scan_spaces(&rest);
		if (slice_empty(rest) || scan_mark(&rest) != *mark)
			return false;
	}
	*text = rest;
	return true;
}

/* How many of the brackets @pair, such as "()", are still open at the end. */
static size_t count_open(struct slice text, const char *pair)
{
	size_t open = 0;

	for (const char *at = text.at; at < text.end; at++)
		open += (*at == pair[0]) - (open && *at == pair[1]);
	return open;
}

/* "1) " but not "(pid 1) ", and "[001]" but not "sshd[101]". */
static bool holds_cpu(struct slice prefix)
{
	for (const char *at = prefix.at + 1; at < prefix.end; at++) {
		struct slice before = { prefix.at, at };

		if (!is_digit(at[-1]))
			continue;
		if (*at == ')' && !count_open(before, "()"))
			return true;
		if (*at == ']' && slice_len(before) >= strlen(" [000") && !memcmp(at - 5, " [0", 3))
			return true;
	}
	return false;
}

/* What is left of a damaged line, or the start of a marker, must not pass for a prefix. */
static bool holds_trace(struct slice prefix)
{
	static const char *const pieces[] = { "/* ", "() {", "();", " us  ", "funcgraph_e" };

	for (size_t i = 0; i < ARRAY_SIZE(pieces); i++)
		if (slice_find(prefix, pieces[i]))
			return true;
	return false;
}

static bool starts_with_name(const struct text_line *line)
{
	struct slice before = { line->text.at, line->task.comm.at };

	if (!(line->columns & COLUMN_TASK))
		return false;
	if (line->body.kind == LINE_RECORD || (line->columns & COLUMN_EVENT))
		return true;
	return slice_empty(slice_trim(before));
}

/* For a name whose padding is lost: "kworker/0:1" and "Web Content", but not "log.txt:dd". */
static bool is_usual_name(struct slice name)
{
	if (!slice_empty(name) && !is_word_char(*name.at) && !is_one_of(*name.at, "<(."))
		return false;
	for (const char *at = name.at + 1; at + 1 < name.end; at++) {
		if (*at == ' ' && !(is_letter(at[-1]) && is_word_char(at[1])))
			return false;
		if (is_one_of(*at, ":;|]") && !is_digit(at[1]))
			return false;
	}
	return true;
}

/* A name can take in the end of a prefix, unless the width of its field says where it starts. */
static bool name_starts_here(struct slice prefix, const struct text_line *line)
{
	struct slice name = line->task.comm;
	size_t width = name.end - prefix.end;

	if (!slice_empty(slice_trim((struct slice){ prefix.end, name.at })))
		return false;
	if (line->body.kind != LINE_RECORD && !(line->columns & COLUMN_EVENT))
		return (line->task.exact && slice_empty(prefix)) || is_usual_name(name);
	/* The numbers of cat -n pad a name of the latency format to the full width. */
	if (!slice_empty(name) && is_digit(*name.at) && slice_find(name, "  "))
		return false;
	if (slice_empty(prefix) && (width == COMM_MAX + 1 || width == LATENCY_COMM_WIDTH))
		return name.at > prefix.end || is_usual_name(name);
	return (width > COMM_MAX && width >= slice_len(name) + 2 && !slice_find(name, "  ")) ||
	       is_usual_name(name);
}

/* The seconds of "09:14:52.123456 | " read like the kernel's time, and so does "0.5 | ". */
static bool time_starts_here(struct slice prefix, const struct text_line *line)
{
	if (slice_len(line->fraction) < FRACTION_DIGITS)
		return false;
	return slice_len(prefix) < strlen("9:14:") || prefix.end[-1] != ':' ||
	       prefix.end[-4] != ':' || line->fraction.at != prefix.end + strlen("52.");
}

/* Whether @line, which is what follows @prefix, is a whole line with all its columns. */
static bool starts_here(struct slice prefix, const struct text_line *line)
{
	if (line->body.kind > LINE_BANNER)
		return false;
	if (!line_is_frame(line) && !(line->columns & (COLUMN_CPU | COLUMN_DURATION)))
		return false;
	if (starts_with_name(line) && !name_starts_here(prefix, line))
		return false;
	if (slice_empty(prefix))
		return true;
	if (!slice_empty(line->fraction) && !starts_with_name(line) &&
	    !time_starts_here(prefix, line))
		return false;
	if (count_open(prefix, "()") || count_open(prefix, "[]"))
		return false;
	return (line->columns & COLUMN_CPU) || !holds_cpu(prefix);
}

/* Moves the end of @prefix to the next place where a column could start. */
static bool grow(struct slice *prefix, struct slice text)
{
	struct slice rest = { prefix->end, slice_head(text, MAX_PREFIX_LENGTH).end };

	scan_spaces(&rest);
	if (slice_empty(rest))
		return false;
	scan_mark(&rest);
	prefix->end = rest.at;
	return !slice_empty(rest) && !holds_trace(*prefix);
}

static void parse_after(struct slice prefix, struct slice text, bool spaced, struct text_line *line)
{
	text.at = prefix.end;
	scan_spaces_up_to(&text, spaced && !slice_empty(prefix));
	text_line_parse(text, line);
	line->prefix = prefix;
}

/* Lines without columns that are known by themselves. */
static bool is_unmistakable(const struct text_line *line)
{
	struct slice text = slice_trim(line->text);

	return line->body.kind == LINE_LOST || line->body.kind == LINE_RULE ||
	       (line->body.kind == LINE_HEADER && slice_starts(line->text, " ") &&
		(slice_is(text, "#") || slice_starts(text, "# ")));
}

/* Spares most other lines of a log the search. */
static bool may_hold_trace(struct slice text)
{
	static const char *const signs[] = { ") {", " }", ");",	    "=>",  "<==",
					     "/*",  " #", "graph_", "---", " EVENTS" };

	for (size_t i = 0; i < ARRAY_SIZE(signs); i++)
		if (slice_find(text, signs[i]))
			return true;
	/* The CPU of a trace event, as in "[003] ". */
	for (uint64_t cpu; scan_past(&text, " [");)
		if (scan_decimal(&text, &cpu) && scan_word(&text, "]"))
			return true;
	return false;
}

/* The first place from which the rest is a line of a trace. */
static bool search(struct slice text, struct text_line *line)
{
	struct slice prefix = { text.at, text.at };

	if (!may_hold_trace(text))
		return false;
	do {
		parse_after(prefix, text, false, line);
		if (starts_here(prefix, line))
			return true;
		if (!slice_empty(prefix) && is_unmistakable(line) && !slice_find(text, "|  "))
			return true;
	} while (grow(&prefix, text));
	return false;
}

/* Whether the first column has more spaces before it than its printer gives it. */
static bool has_spare_space(const struct text_line *line)
{
	struct slice rest = line->text;
	size_t spaces = scan_spaces(&rest);

	if (!line->columns)
		return spaces % 2;
	if (starts_with_name(line) && (line->columns & COLUMN_EVENT))
		return spaces && line->task.comm.end - line->text.at != COMM_MAX + 1;
	if (!slice_empty(line->fraction))
		return spaces && line->fraction.at - line->text.at > SECONDS_WIDTH + 1;
	return spaces > 1;
}

bool prefix_poll_is_closed(const struct prefix_poll *poll)
{
	const struct prefix_votes *votes = &poll->ranks[RANK_COLUMNS];

	return votes->nr_with + votes->nr_without >= ENOUGH_VOTES;
}

void prefix_poll_add(struct prefix_poll *poll, struct slice text)
{
	struct prefix_votes *votes;
	struct prefix_shape shape;
	struct text_line line;
	bool alike;

	poll->nr_lines++;
	poll->from_trace_cmd |= slice_starts(text, "cpus=");
	if (!search(text, &line) || !(line_is_frame(&line) || line.body.kind == LINE_RECORD))
		return;
	votes = &poll->ranks[line_rank(&line)];
	if (slice_empty(line.prefix)) {
		votes->columns_without = line.columns &
					 (votes->nr_without ? votes->columns_without : ~0U);
		votes->nr_without++;
		return;
	}
	votes->columns_with = line.columns & (votes->nr_with ? votes->columns_with : ~0U);
	prefix_shape_of(line.prefix, &shape);
	alike = votes->nr_with && !strcmp(shape.marks, votes->last.marks);
	/* The first shape that comes twice in a row counts; until then, the very first. */
	if (!votes->nr_with || (alike && !votes->nr_alike))
		votes->repeated = shape;
	votes->nr_with++;
	votes->nr_alike += alike;
	votes->last = shape;
	votes->nr_unspaced += !has_spare_space(&line);
}

void prefix_poll_result(const struct prefix_poll *poll, struct prefix_rule *ret)
{
	const struct prefix_votes *votes = &poll->ranks[RANK_COLUMNS];

	while (votes > poll->ranks && !votes->nr_with && !votes->nr_without)
		votes--;
	*ret = (struct prefix_rule){ .spaced = !votes->nr_unspaced };
	/* The few lines of the other kind may be damaged, and so lack a column. */
	ret->columns = votes->nr_with > votes->nr_without ? votes->columns_with :
							    votes->columns_without;
	/* Without columns, only its repetition tells a prefix from the "return" of C. */
	ret->usual = votes->nr_with > votes->nr_without && !poll->from_trace_cmd &&
		     (votes > poll->ranks || 2 * (votes->nr_alike + 1) > poll->nr_lines);
	if (ret->usual)
		ret->shape = votes->repeated;
}

/* Whether the line needs no second opinion. One that is damaged must not be mended by a search. */
static bool is_final(const struct prefix_rule *rule, const struct text_line *line)
{
	if (line->body.kind == LINE_DAMAGED)
		return line->columns & (COLUMN_CPU | COLUMN_TIME) & rule->columns;
	if (!line_has_owner(line))
		return line->body.kind != LINE_UNKNOWN;
	if (starts_with_name(line) && !line->task_field.at && slice_find(line->task.comm, "  "))
		return false;
	return line_is_frame(line) ? !(rule->columns & ~line->columns) :
				     line->body.kind != LINE_RECORD || (line->columns & COLUMN_CPU);
}

static bool may_learn(const struct prefix_rule *rule, const struct text_line *line)
{
	if (slice_empty(line->prefix))
		return true;
	if (holds_cpu(line->prefix))
		return false;
	/* Among clean lines, "  11.00" is rather the start of a line whose end is lost. */
	if (!rule->usual && (is_word_char(line->prefix.end[-1]) || line->prefix.end[-1] == '.' ||
			     line->body.kind == LINE_HEADER))
		return false;
	return !line_is_frame(line) || (line->columns && !(rule->columns & ~line->columns));
}

void prefix_parse(struct prefix_rule *rule, struct slice text, bool learn, struct text_line *line)
{
	struct slice rest = text, none = { text.at, text.at };
	bool matches = prefix_scan(&rest, &rule->shape);
	struct text_line found;

	/* Among clean lines, the shape may be that of the start of one damaged line. */
	if (!rule->usual && rest.at != text.at) {
		parse_after(none, text, false, line);
		if (line->columns && starts_here(none, line))
			return;
	}
	parse_after((struct slice){ text.at, rest.at }, text, rule->spaced, line);
	if ((matches && is_final(rule, line)) || !learn)
		return;
	if (search(text, &found) && may_learn(rule, &found)) {
		if (!slice_empty(found.prefix) && found.body.kind <= LINE_BANNER)
			prefix_shape_of(found.prefix, &rule->shape);
		parse_after(found.prefix, text, rule->spaced, line);
	} else if (rest.at != text.at && line->body.kind == LINE_UNKNOWN) {
		/* People and grep mark what they leave out without a prefix. */
		parse_after(none, text, false, &found);
		if (found.body.kind == LINE_OMITTED || (!rule->usual && !found.columns))
			*line = found;
	}
}

/* Stamps and counters start with a digit, or with one letter as printk's "T123" does. */
uint64_t prefix_origin(struct slice prefix)
{
	uint64_t hash = 0;

	while (!slice_empty(prefix)) {
		struct slice word = prefix;

		scan_mark(&prefix);
		word.end = prefix.at;
		if (slice_len(word) < 2 || !is_letter(word.at[0]) || is_digit(word.at[1]))
			continue;
		for (; word.at < word.end; word.at++)
			hash = 31 * hash + (unsigned char)*word.at;
	}
	return hash;
}
