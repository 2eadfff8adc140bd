// SPDX-License-Identifier: GPL-2.0-only
#include "input/text/survey.h"

#include "input/lines.h"
#include "input/stacks/folded_line.h"
#include "input/stacks/stack_poll.h"
#include "input/text/parse.h"
#include "trace/limits.h"
#include "util/clock.h"
#include "util/containers/intern.h"
#include "util/log.h"

/* A dump may come at the end of a long log. */
#define MAX_WINDOW ((size_t)16 << 20)
#define MAX_LINES 500000
#define ENOUGH_LINES 2000
/* How long a pipe may take to confirm what its first lines suggest. */
#define TRACE_PATIENCE_NS (EVENT_IDLE_MS * NSEC_PER_MSEC)
#define FOREIGN_PATIENCE_NS (2 * NSEC_PER_SEC)

/* What the first line of a trace is compared by. */
struct specimen {
	uint64_t number, cpu, time_ns;
	unsigned int columns;
	bool starts_with_digit;
};

/* Of the calls and added frames of one rank. */
struct frame_tally {
	uint64_t count, nr_entries, nr_named_exits, nr_like_c, nr_unknown_depths;
	unsigned int content, columns;
	bool has_tabs;
	struct specimen first, second;

	/* Pairs of neighbours in one task: all, and where the braces go a level down, or up. */
	uint64_t nr_steps, nr_bad_steps, nr_descents, nr_ascents;
	bool depths_differ;
	bool has_previous, previous_opens;
	int64_t previous_depth;
	uint64_t previous_cpu;
	int32_t previous_pid;
};

struct survey_tally {
	struct wrapping first, wrapping; /* before the first line, and by now */
	size_t offset;
	uint64_t nr_lines, nr_nonblank, nr_unknown;
	struct frame_tally ranks[RANK_COLUMNS + 1];
	uint64_t nr_records, nr_function_records;
	uint64_t nr_stacks, nr_clear_stacks, nr_two_counts;
	struct stack_poll profilers;
	bool graph_header;
	char tracer[32]; /* another one, named by a header */
	const char *release;
	unsigned int nr_cpus;
	struct excerpt first_line, first_damaged;
	uint64_t nr_damaged;
	bool has_damaged_event;
};

struct polling {
	struct prefix_poll poll;
	size_t offset; /* of the first line that is not in it */
};

static void tally_step(struct frame_tally *tally, const struct text_line *line)
{
	enum line_kind kind = line->body.kind;
	bool closes = kind == LINE_EXIT || kind == LINE_FRAME_CLOSE;

	if (tally->has_previous && line->cpu == tally->previous_cpu &&
	    line->task.pid == tally->previous_pid) {
		int64_t expected = tally->previous_depth + tally->previous_opens - closes;
		/* Over a threshold, an exit may be at any deeper level, but its parent's follows. */
		bool bad = line->depth == DEPTH_UNKNOWN || line->depth < expected ||
			   (tally->nr_entries && line->depth > expected);

		tally->nr_steps++;
		tally->nr_bad_steps += bad;
		tally->nr_descents += tally->previous_opens && !closes;
		tally->nr_ascents += !tally->previous_opens && closes;
	}
	tally->depths_differ |= tally->count > 1 && line->depth != tally->previous_depth;
	tally->has_previous = true;
	tally->previous_opens = kind == LINE_ENTRY || kind == LINE_FRAME_OPEN;
	tally->previous_depth = line->depth;
	tally->previous_cpu = line->cpu;
	tally->previous_pid = line->task.pid;
}

static void tally_frame(struct frame_tally *tally, const struct text_line *line, struct slice raw,
			uint64_t number)
{
	const struct line_body *body = &line->body;
	struct specimen specimen = { number, line->cpu, line->time_ns, line->columns,
				     is_digit(*raw.at) };

	if (tally->count < 2)
		*(tally->count ? &tally->second : &tally->first) = specimen;
	tally->count++;
	tally->nr_entries += body->kind == LINE_ENTRY || body->kind == LINE_LEAF;
	tally->nr_named_exits += body->kind == LINE_EXIT && !slice_empty(body->function);
	tally->nr_like_c += !slice_empty(body->args) && !slice_find(body->args, "=");
	tally->nr_unknown_depths += line->depth == DEPTH_UNKNOWN;
	tally->content |= line_content(line);
	tally->columns |= line->columns;
	tally->has_tabs |= slice_find(raw, "\t") != NULL;
	tally_step(tally, line);
}

static void tally_nr_cpus(struct survey_tally *tally, struct slice text, const char *label)
{
	uint64_t count;

	if (scan_past(&text, label) && scan_decimal(&text, &count) && count <= MAX_CPUS)
		tally->nr_cpus = count;
}

static int tally_header(struct survey_tally *tally, struct slice text)
{
	text = slice_trim(text);
	tally_nr_cpus(tally, text, "#P:");
	if (scan_past(&text, " latency trace v1.1.5 on ")) {
		tally->release = intern_bytes(text.at, slice_len(text));
		return tally->release ? 0 : -ENOMEM;
	}
	if (slice_is(text, "# tracer: function_graph"))
		tally->graph_header = true;
	else if (scan_word(&text, "# tracer: "))
		snprintf(tally->tracer, sizeof(tally->tracer), "%.*s", (int)slice_len(text),
			 text.at);
	return 0;
}

static void tally_stack(struct survey_tally *tally, struct slice text)
{
	double count;

	if (!folded_strip_count(&text, &count))
		return;
	tally->nr_stacks++;
	tally->nr_two_counts += folded_strip_count(&text, &count);
	tally->nr_clear_stacks += slice_find(text, ";") || !slice_find(text, " ");
}

static int tally_line(struct survey_tally *tally, const struct text_line *line, struct slice raw)
{
	enum line_kind kind = line->body.kind;

	if (kind == LINE_BLANK)
		return 0;
	if (!tally->nr_nonblank++)
		tally->first_line = lines_excerpt(line->text);
	/* A task's name can make its stack look like a header, a comment or an ellipsis. */
	if (kind < LINE_DAMAGED && folded_is_task_stack(text_strip_ends(raw)))
		kind = LINE_UNKNOWN;
	if (kind <= LINE_FRAME_CLOSE) {
		tally_frame(&tally->ranks[line_rank(line)], line, raw, tally->nr_lines);
	} else if (kind == LINE_HEADER) {
		return tally_header(tally, line->text);
	} else if (kind == LINE_RECORD) {
		tally->nr_records++;
		tally->nr_function_records += slice_find(line->body.head, " <-") ||
					      slice_starts(line->body.head, "function:");
	} else if (kind == LINE_CHATTER) {
		tally_nr_cpus(tally, line->text, "cpus=");
	} else if (kind > LINE_IRQ_END) {
		for (size_t i = 0; i < ARRAY_SIZE(tally->ranks); i++)
			tally->ranks[i].has_previous = false;
	}
	if (kind == LINE_DAMAGED && !tally->nr_damaged++)
		tally->first_damaged = lines_excerpt(line->text);
	tally->has_damaged_event |= kind == LINE_DAMAGED && (line->columns & COLUMN_EVENT);
	if (kind >= LINE_DAMAGED) {
		tally->nr_unknown++;
		tally_stack(tally, text_strip_ends(raw));
	}
	return 0;
}

/* The rank of the trace's lines, or -1 if there are none. */
static int trace_rank(const struct survey_tally *tally)
{
	if (tally->ranks[RANK_COLUMNS].count)
		return RANK_COLUMNS;
	for (int rank = RANK_NUMBERED; rank >= RANK_BARE; rank--) {
		const struct frame_tally *frames = &tally->ranks[rank];
		uint64_t count = frames->count - frames->nr_like_c;
		bool most = count > tally->nr_unknown;

		if (!frames->nr_entries && !frames->nr_named_exits)
			continue;
		if (tally->graph_header || (most && !frames->nr_like_c) ||
		    (rank == RANK_NUMBERED && (most || frames->nr_descents)))
			return rank;
	}
	return -1;
}

static bool is_folded(const struct survey_tally *tally)
{
	return 2 * tally->nr_stacks >= tally->nr_unknown &&
	       2 * tally->nr_clear_stacks >= tally->nr_stacks && tally->nr_stacks;
}

static bool has_enough(const struct survey_tally *tally)
{
	int rank = trace_rank(tally);

	if (tally->nr_lines >= MAX_LINES || tally->offset >= MAX_WINDOW)
		return true;
	if (rank >= 0)
		return tally->ranks[rank].count >= ENOUGH_LINES;
	return stack_poll_is_closed(&tally->profilers) ||
	       (tally->nr_stacks >= ENOUGH_LINES && is_folded(tally));
}

/* Whether more lines could not change how the trace is read. */
static bool is_settled(const struct survey_tally *tally)
{
	const struct frame_tally *frames = &tally->ranks[RANK_COLUMNS];

	return frames->count >= 2 && frames->nr_entries && !frames->has_tabs &&
	       (frames->columns & COLUMN_DURATION) && !frames->nr_bad_steps;
}

/* Takes in the lines that the window has, up to the offset @end. */
static int tally_window(struct survey_tally *tally, const struct stream *stream, size_t end)
{
	struct writer scratch __cleanup(writer_clear) = {};

	while (tally->offset < end && !has_enough(tally)) {
		struct text_line line;
		struct slice raw;
		int err = lines_next(stream, &tally->offset, tally->nr_lines + 1, &raw);

		if (err <= 0)
			return err;
		tally->nr_lines++;
		if (!tally->ranks[RANK_COLUMNS].count &&
		    stack_poll_add(&tally->profilers, raw, &scratch))
			return -ENOMEM;
		if (slice_empty(raw))
			continue;
		err = text_unwrap_parse(raw, &tally->wrapping, &scratch, &line);
		if (!err)
			err = tally_line(tally, &line, raw);
		if (err)
			return err;
	}
	return 0;
}

/* Polls the lines that were tallied, and starts the tally anew if they change the prefix's rule. */
static int settle_prefix(struct survey_tally *tally, struct polling *polling,
			 const struct stream *stream)
{
	struct writer scratch __cleanup(writer_clear) = {};
	const struct prefix_rule *old = &tally->first.prefix;
	struct wrapping fresh = { .tabs = TABS_DEFAULT };
	struct slice raw;

	while (polling->offset < tally->offset && !prefix_poll_is_closed(&polling->poll) &&
	       lines_next(stream, &polling->offset, 0, &raw) > 0)
		if (!folded_is_task_stack(text_strip_ends(raw)) &&
		    text_unwrap_poll(&polling->poll, raw, &scratch))
			return -ENOMEM;
	prefix_poll_result(&polling->poll, &fresh.prefix);
	if (!fresh.prefix.usual && !old->usual) {
		tally->first = fresh;
		return 0;
	}
	if (fresh.prefix.usual == old->usual && fresh.prefix.spaced == old->spaced &&
	    fresh.prefix.columns == old->columns &&
	    !strcmp(fresh.prefix.shape.marks, old->shape.marks))
		return 0;
	*tally = (struct survey_tally){ .first = fresh, .wrapping = fresh };
	return tally_window(tally, stream, SIZE_MAX);
}

/* How long to wait for more. *@since is when the first telling line came. */
static int patience_ms(const struct survey_tally *tally, uint64_t *since)
{
	bool trace = trace_rank(tally) >= 0;
	uint64_t now = clock_now_ns(), deadline;

	if (is_settled(tally))
		return 0;
	if (!trace && !tally->nr_function_records && !tally->tracer[0])
		return STREAM_WAIT;
	*since = *since ?: now;
	deadline = *since + (trace ? TRACE_PATIENCE_NS : FOREIGN_PATIENCE_NS);
	return deadline > now ? (deadline - now) / NSEC_PER_MSEC : 0;
}

static int tally_stream(struct survey_tally *tally, struct stream *stream)
{
	struct polling polling = {};
	uint64_t since = 0;

	for (;;) {
		ssize_t result = tally_window(tally, stream, SIZE_MAX);

		if (!result)
			result = settle_prefix(tally, &polling, stream);
		if (result || stream->ended || has_enough(tally))
			return result;
		result = stream_fill(stream, patience_ms(tally, &since));
		if (result < 0)
			return result == -EAGAIN ? 0 : result;
	}
}

/* Takes the width of a tab that makes the most lines nest. */
static int choose_tabs(const struct stream *stream, size_t end, struct frame_tally *best,
		       struct text_survey *survey)
{
	static const struct tabs others[] = {
		{ 4, false }, { 8, true }, { 4, true }, { 2, true }, { 2, false },
	};

	for (size_t i = 0; i < ARRAY_SIZE(others) && best->nr_bad_steps; i++) {
		struct survey_tally tally = { .wrapping = { others[i], survey->wrapping.prefix } };
		const struct frame_tally *frames = &tally.ranks[survey->rank];
		int err = tally_window(&tally, stream, end);

		if (err)
			return err;
		if (frames->count >= best->count && frames->nr_bad_steps < best->nr_bad_steps) {
			*best = *frames;
			survey->wrapping.tabs = others[i];
		}
	}
	survey->flat = best->nr_bad_steps > 2 + best->nr_steps / 10;
	return 0;
}

/* Whether @part is @whole with leading digits missing. */
static bool is_tail_of(uint64_t part, uint64_t whole)
{
	for (uint64_t power = 10; power <= whole && power < NSEC_PER_SEC; power *= 10)
		if (whole % power == part)
			return true;
	return false;
}

/* The rest of a line may well parse: with fewer columns, or with a shorter first number. */
static bool is_cut(const struct specimen *first, const struct specimen *second)
{
	if (!second->number || (first->columns & COLUMN_EVENT))
		return false;
	if (first->columns != second->columns)
		return !(first->columns & ~second->columns);
	if (first->number != 1 || !first->starts_with_digit)
		return false;
	if (first->columns & COLUMN_TIME)
		return is_tail_of(first->time_ns / NSEC_PER_SEC, second->time_ns / NSEC_PER_SEC);
	return !second->starts_with_digit && is_tail_of(first->cpu, second->cpu);
}

/* A kernel leaves out an exit or skips a level at times, but does not keep all at one depth. */
static bool is_flat(const struct frame_tally *frames)
{
	if (2 * frames->nr_unknown_depths > frames->count)
		return true;
	return !frames->depths_differ && frames->nr_descents &&
	       frames->nr_descents + frames->nr_ascents > 1;
}

static int describe_trace(const struct survey_tally *tally, const struct stream *stream,
			  struct text_survey *survey)
{
	int rank = trace_rank(tally), err = 0;
	struct frame_tally frames;

	survey->rank = rank < 0 ? RANK_NUMBERED : rank;
	frames = tally->ranks[survey->rank];
	if (frames.has_tabs)
		err = choose_tabs(stream, tally->offset, &frames, survey);
	survey->flat |= is_flat(&frames);
	survey->content = frames.content;
	if (frames.nr_named_exits && !frames.nr_entries)
		survey->content |= TRACE_EXITS_ONLY;
	/* Text without its left columns may be trace-cmd's too. */
	if (frames.columns & COLUMN_EVENT || !(frames.columns & COLUMN_CPU))
		survey->content |= TRACE_NO_MODULE_NAMES;
	if (is_cut(&frames.first, &frames.second))
		survey->cut_line = frames.first.number;
	survey->release = tally->release;
	survey->nr_cpus = tally->nr_cpus;
	if (frames.content & TRACE_ANNOTATED)
		survey->dialect = "inlay report text";
	else if (frames.columns & COLUMN_EVENT)
		survey->dialect = "trace-cmd report text";
	else
		survey->dialect = "function_graph text";
	return err;
}

static int refuse(const struct survey_tally *tally, const struct stream *stream)
{
	static const char remedy[] = "record one with \"inlay record -- COMMAND\" or "
				     "\"trace-cmd record -p function_graph COMMAND\"";
	const char *tracer = tally->tracer;

	if (!tally->nr_nonblank)
		return log_fail(-ENODATA, "%s is empty, and so no trace\n%s", stream->name, remedy);
	if (tally->graph_header && tally->nr_damaged)
		return log_fail(-EINVAL,
				"%s has a function_graph header, but its lines are damaged: %s\n"
				"use the text as the kernel printed it",
				stream->name, tally->first_damaged.text);
	if (!*tracer && tally->has_damaged_event)
		return log_fail(
			-EINVAL,
			"%s holds trace-cmd's function_graph events, in a form that is not understood: %s\n"
			"use the trace.dat instead",
			stream->name, tally->first_damaged.text);
	if (!*tracer && tally->nr_records)
		tracer = tally->nr_function_records ? "function" : "nop";
	if (!strcmp(tracer, "nop"))
		return log_fail(-EINVAL,
				"%s is a trace of the nop tracer, with trace events at most, "
				"not of function_graph\n%s",
				stream->name, remedy);
	if (*tracer)
		return log_fail(-EINVAL,
				"%s is a trace of the %s tracer, not of function_graph\n%s",
				stream->name, tracer, remedy);
	return log_fail(-EINVAL, "%s is not a function_graph trace%s; it begins: %s\n%s",
			stream->name, !has_enough(tally) ? "" : ", as far as it was read",
			tally->first_line.text, remedy);
}

int text_survey(struct stream *stream, struct text_survey *ret)
{
	struct survey_tally tally = { .wrapping.tabs = TABS_DEFAULT };
	int err = tally_stream(&tally, stream);

	if (err)
		return err;
	*ret = (struct text_survey){ .format = FORMAT_TEXT, .wrapping = tally.first };
	if (trace_rank(&tally) >= 0 ||
	    (tally.graph_header && !tally.nr_function_records && !tally.nr_damaged))
		return describe_trace(&tally, stream, ret);
	err = stack_poll_decide(&tally.profilers, stream, &ret->margin, &ret->stacks);
	if (err)
		return err;
	if (ret->stacks) {
		ret->format = FORMAT_STACK_TEXT;
		ret->dialect = ret->stacks->name;
		return 0;
	}
	if (!is_folded(&tally) || tally.nr_records)
		return refuse(&tally, stream);
	ret->format = FORMAT_FOLDED;
	ret->two_counts = 10 * tally.nr_two_counts > 9 * tally.nr_stacks;
	ret->dialect = ret->two_counts ? "folded stacks with two counts" : "folded stacks";
	return 0;
}
