// SPDX-License-Identifier: GPL-2.0-only
/* A task's name may hold anything, so the fields are read outwards from the time or the event. */
#include "input/stacks/perf_header.h"

#include "input/stacks/frame_line.h"
#include "util/clock.h"

/* With the spaces before them. perf pads its columns, and nothing else tells two numbers apart. */
#define PERIOD_WIDTH 11
#define ADDRESS_WIDTH 17
#define TIME_DECIMALS 6

/* Takes the first word, or the last, off @text. */
static struct slice scan_first_word(struct slice *text)
{
	struct slice word;

	scan_spaces(text);
	word.at = text->at;
	while (text->at < text->end && *text->at != ' ')
		text->at++;
	word.end = text->at;
	return word;
}

static struct slice scan_last_word(struct slice *text)
{
	struct slice word;

	while (text->end > text->at && text->end[-1] == ' ')
		text->end--;
	word.end = text->end;
	while (text->end > text->at && text->end[-1] != ' ')
		text->end--;
	word.at = text->end;
	return word;
}

static bool is_number(struct slice word, uint64_t *ret)
{
	return scan_decimal(&word, ret) && slice_empty(word);
}

static bool is_time(struct slice word, uint64_t *ret)
{
	const char *point;

	if (!slice_ends(word, ":") || !is_digit(*word.at))
		return false;
	point = memchr(word.at, '.', slice_len(word));
	return point && word.end - point > TIME_DECIMALS + 1 &&
	       scan_fixed_point(&word, NSEC_PER_SEC, ret) && slice_is(word, ":");
}

static bool is_event(struct slice word)
{
	return slice_len(word) > 1 && slice_ends(word, ":") && !slice_ends(word, "::");
}

static bool is_cpu(struct slice word, uint64_t *ret)
{
	return scan_word(&word, "[") && scan_decimal(&word, ret) && slice_is(word, "]");
}

/* perf has -1 for a task that was gone. */
static bool scan_id(struct slice *word, uint64_t *ret)
{
	*ret = UINT64_MAX;
	return scan_word(word, "-1") || scan_decimal(word, ret);
}

static bool is_task(struct slice word, uint64_t *pid, uint64_t *tid)
{
	if (!scan_id(&word, pid))
		return false;
	*tid = *pid;
	return (!scan_word(&word, "/") || scan_id(&word, tid)) && slice_empty(word);
}

static bool consists_of(struct slice word, const char *set)
{
	while (!slice_empty(word) && is_one_of(*word.at, set))
		word.at++;
	return slice_empty(word);
}

/* Between the CPU and the time, perf can print letters for the mode, a date and a time of day. */
static bool is_optional_column(struct slice word)
{
	return !slice_empty(word) &&
	       (consists_of(word, "KUHGgMESp") ||
		(slice_len(word) >= strlen("2000-01-01") &&
		 (word.at[4] == '-' || word.at[2] == ':') && consists_of(word, "0123456789-:.")));
}

static void parse_task(struct slice text, struct perf_header *header)
{
	struct slice rest = text, word = scan_last_word(&rest);

	header->comm = slice_trim(text);
	while (is_optional_column(word))
		word = scan_last_word(&rest);
	header->has_cpu = is_cpu(word, &header->cpu);
	if (header->has_cpu) {
		header->comm = slice_trim(rest);
		word = scan_last_word(&rest);
	}
	header->has_pid = is_task(word, &header->pid, &header->tid);
	if (header->has_pid)
		header->comm = slice_trim(rest);
}

static void parse_after_time(struct slice text, struct perf_header *header)
{
	struct slice rest = text, word = scan_first_word(&rest);

	if (is_number(word, &header->period)) {
		struct slice after = rest, next = scan_first_word(&after);

		header->has_period = is_event(next) || word.end - text.at < ADDRESS_WIDTH;
		if (header->has_period) {
			text = rest;
			rest = after;
			word = next;
		}
	}
	if (is_event(word)) {
		header->event = (struct slice){ word.at, word.end - 1 };
		text = rest;
	}
	header->rest = slice_trim(text);
}

static void parse_before_event(struct slice text, struct perf_header *header)
{
	struct slice rest = text, word = scan_last_word(&rest), before = slice_trim(rest);

	header->has_period = is_number(word, &header->period) &&
			     word.end - (slice_empty(before) ? text.at - 1 : before.end) >=
				     PERIOD_WIDTH;
	parse_task(header->has_period ? rest : text, header);
}

bool perf_header_parse(struct slice text, struct perf_header *ret)
{
	struct slice rest = text, event = {}, word;

	*ret = (struct perf_header){};
	while (!slice_empty(word = scan_first_word(&rest))) {
		if (is_time(word, &ret->time_ns)) {
			ret->has_time = true;
			parse_task((struct slice){ text.at, word.at }, ret);
			parse_after_time(rest, ret);
			return true;
		}
		if (!event.at && is_event(word))
			event = word;
	}
	ret->time_ns = 0;
	if (!event.at) {
		parse_task(text, ret);
		return false;
	}
	parse_before_event((struct slice){ text.at, event.at }, ret);
	ret->event = (struct slice){ event.at, event.end - 1 };
	ret->rest = slice_trim((struct slice){ event.end, text.end });
	return true;
}

/* Other columns, such as the address of the data, come before the frame. */
struct slice perf_header_frame(const struct perf_header *header)
{
	struct slice rest = header->rest, found = {};
	struct frame_line frame;

	for (struct slice word; !slice_empty(word = scan_first_word(&rest));) {
		struct slice tail = { word.at, rest.end };
		bool is_first = word.at == header->rest.at;

		if (consists_of(word, "0123456789abcdef") && frame_line_parse_perf(tail, &frame) &&
		    (is_first || (slice_len(word) > 2 && !slice_empty(frame.dso))))
			found = tail;
	}
	return found;
}
