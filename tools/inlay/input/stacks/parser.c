// SPDX-License-Identifier: GPL-2.0-only
#include "input/stacks/parser.h"

#include <errno.h>

#include "input/text/unwrap.h"
#include "trace/event.h"
#include "util/containers/intern.h"

/* The addresses of user space have no bound, and the memory for them must have one. */
#define MAX_KNOWN_FRAMES (1 << 17)
/* The kernel's KSYM_NAME_LEN. */
#define MAX_NAME_LENGTH 512

void parser_clear(struct stack_parser *parser)
{
	memo_clear(&parser->keys);
	memo_clear(&parser->known);
	writer_clear(&parser->scratch);
}

int parser_clean(struct writer *scratch, struct slice raw, struct slice *ret)
{
	int err = text_unwrap_clean(raw, scratch, ret);

	while (!err &&
	       (slice_starts(*ret, "> ") || slice_starts(*ret, ">>") || slice_is(*ret, ">"))) {
		ret->at++;
		scan_spaces_up_to(ret, 1);
	}
	return err;
}

int parser_reject(struct stack_parser *parser, struct slice text, const char *cause)
{
	return parser->is_surveying ? PARSE_MORE :
				      bad_lines_add(&parser->bad, parser->number, text, cause);
}

int parser_reject_end(struct stack_parser *parser, const char *cause)
{
	return parser_reject(parser, (struct slice){ cause, cause }, cause);
}

/* A module's name has underscores where that of its file has dashes. */
static const char *intern_module(struct slice file)
{
	char name[MAX_NAME_LENGTH];

	snprintf(name, sizeof(name), "%.*s", (int)slice_len(file), file.at);
	for (char *dash = name; (dash = strchr(dash, '-'));)
		*dash = '_';
	return intern(name);
}

static const struct site_ref *site_of(const struct frame_line *line, const char *name)
{
	struct site_ref key = { .offset = line->offset, .addr = line->addr, .flags = SITE_PRINTED };
	struct slice module = frame_line_module(line);

	if (!line->has_offset)
		key.flags |= SITE_NO_OFFSET;
	if (*name && !(key.symbol = intern(name)))
		return NULL;
	if (!slice_empty(module) && !(key.module = intern_module(module)))
		return NULL;
	return site_ref_get(&key);
}

int parser_add_frame(struct stack_parser *parser, const struct frame_line *line, struct slice raw)
{
	struct printed_frame *known,
		frame = { .side = frame_line_side(line),
			  .is_inlined = line->is_inlined,
			  .has_dso = !slice_empty(line->dso) || line->is_inlined };
	char name[MAX_NAME_LENGTH];

	if (frame.side == SIDE_KERNEL || frame.side == SIDE_UNKNOWN) {
		snprintf(name, sizeof(name), "%.*s", (int)slice_len(line->name),
			 line->name.at ?: "");
		if (frame.side == SIDE_UNKNOWN)
			frame.hint = *name ? hint_of(name) : HINT_USER;
		frame.site = site_of(line, name);
		if (!frame.site)
			return -ENOMEM;
	}
	parser_push(parser, frame);
	if (slice_empty(raw))
		return 0;
	parser->known.limit = MAX_KNOWN_FRAMES;
	known = memo_add(&parser->known, raw.at, slice_len(raw), sizeof(*known));
	if (!known)
		return -ENOMEM;
	*known = frame;
	return 0;
}

void parser_start_sample(struct stack_parser *parser)
{
	parser_drop_frames(parser);
	parser->sample = (struct sample){ .period = 1,
					  .pid = PID_UNKNOWN,
					  .tgid = PID_UNKNOWN,
					  .comm = parser->unknown_comm,
					  .stack = { parser->sites, .interrupted = true } };
}

int parser_set_comm(struct stack_parser *parser, struct slice comm)
{
	if (slice_empty(comm))
		return 0;
	/* Most samples are of the task before. */
	if (!parser->last_comm || !slice_is(comm, parser->last_comm))
		parser->last_comm = intern_bytes(comm.at, strnlen(comm.at, slice_len(comm)));
	parser->sample.comm = parser->last_comm;
	return parser->last_comm ? 0 : -ENOMEM;
}

int parser_take_frames(struct stack_parser *parser, unsigned int count)
{
	const struct printed_stack *stack = &parser->stack;
	struct stack_ref *taken = &parser->sample.stack;
	const struct site_ref *inlined = NULL;

	parser->sample.type = count ? SAMPLE_KERNEL : SAMPLE_USER;
	taken->truncated = stack->overflowed && count == stack->nr_frames;
	taken->nr_sites = 0;
	for (unsigned int i = 0; i < count && stack->frames[i].site; i++) {
		const struct printed_frame *frame = &stack->frames[i];
		const struct site_ref *site = frame->site;
		const struct site_ref *next = i + 1 < count ? frame[1].site : NULL;
		/* perf says "inlined" of a clone too, as its symbol is not the name in the source. */
		bool has_host = frame->is_inlined && next && next->addr == site->addr;

		if (inlined || frame->is_inlined) {
			struct site_ref key = *site;

			key.inlined = inlined;
			key.flags |= frame->is_inlined ? SITE_SOURCE_NAME : 0;
			site = site_ref_get(&key);
			if (!site)
				return -ENOMEM;
		}
		inlined = has_host ? site : NULL;
		if (!has_host)
			parser->sites[taken->nr_sites++] = site;
	}
	return 0;
}
