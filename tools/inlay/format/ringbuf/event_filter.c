// SPDX-License-Identifier: GPL-2.0-only
#include "format/ringbuf/event_filter.h"

#include <ctype.h>
#include <errno.h>
#include <fnmatch.h>
#include <strings.h>

#include "util/containers/intern.h"
#include "util/log.h"
#include "util/text/prefix.h"

/* The kernel takes less than a page. This bounds the recursion too. */
#define MAX_FILTER_LENGTH 4095
#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

enum filter_operation {
	OP_EQ,
	OP_NE,
	OP_LE,
	OP_GE,
	OP_LT,
	OP_GT,
	OP_BITS,
	OP_GLOB,
	OP_AND,
	OP_OR,
	OP_NOT
};

static const char *const comparisons[] = { "==", "!=", "<=", ">=", "<", ">", "&", "~" };

enum filter_operand {
	OPERAND_FIELD,
	OPERAND_CPU,
	OPERAND_COMM
};

struct event_filter {
	enum filter_operation operation;
	const struct event_filter *left, *right;

	/* Of a comparison. */
	enum filter_operand operand;
	struct field field;
	const char *string; /* NULL if it is of numbers */
	uint64_t number;
};

/* A function that fails returns NULL, and sets the problem unless memory ran out. */
struct filter_parser {
	const char *at;
	const struct format_file *format;
	struct arena *arena;
	const char *problem;
};

static void skip_spaces(struct filter_parser *parser)
{
	while (isspace((unsigned char)*parser->at))
		parser->at++;
}

static bool accept_sign(struct filter_parser *parser, const char *sign)
{
	skip_spaces(parser);
	if (!starts_with(parser->at, sign))
		return false;
	parser->at += strlen(sign);
	return true;
}

static const struct event_filter *give_up(struct filter_parser *parser, const char *problem)
{
	parser->problem = problem;
	return NULL;
}

static const struct event_filter *combine(struct filter_parser *parser,
					  enum filter_operation operation,
					  const struct event_filter *left,
					  const struct event_filter *right)
{
	const struct event_filter node = { operation, left, right };

	return left && right ? arena_copy(parser->arena, &node, sizeof(node)) : NULL;
}

static bool parse_operand(struct filter_parser *parser, struct event_filter *node)
{
	size_t len = strspn(parser->at, NAME_CHARACTERS);
	char name[128];

	snprintf(name, sizeof(name), "%.*s", (int)len, parser->at);
	if (record_find_field(parser->format->text, name, &node->field)) {
		node->operand = OPERAND_FIELD;
	} else if (strcasecmp(name, "cpu") == 0 || strcmp(name, "common_cpu") == 0) {
		node->operand = OPERAND_CPU;
		node->field = (struct field){ .size = sizeof(int) };
	} else if (strcasecmp(name, "comm") == 0) {
		node->operand = OPERAND_COMM;
		node->field = (struct field){ .is_text = true };
	} else {
		return false;
	}
	parser->at += len;
	return true;
}

/* Like the kernel, cuts a number to the size of its field. */
static uint64_t fit_number(const struct field *field, uint64_t number)
{
	unsigned int spare_bits = 64 - 8 * field->size;

	number <<= spare_bits;
	return field->is_signed ? (uint64_t)((int64_t)number >> spare_bits) : number >> spare_bits;
}

static const struct event_filter *parse_number(struct filter_parser *parser,
					       struct event_filter *node)
{
	uint32_t size = node->field.size;
	char *end;

	if (node->operation == OP_GLOB || (size != 1 && size != 2 && size != 4 && size != 8))
		return give_up(parser, "only the kernel can compare this field in this way");
	errno = 0;
	node->number = fit_number(&node->field, strtoull(parser->at, &end, 0));
	if (errno || end == parser->at)
		return give_up(parser, "a number is missing");
	parser->at = end;
	return arena_copy(parser->arena, node, sizeof(*node));
}

static const struct event_filter *parse_string(struct filter_parser *parser,
					       struct event_filter *node)
{
	const char *start = parser->at + 1;
	const char *end = *parser->at == '"' || *parser->at == '\'' ? strchr(start, *parser->at) :
								      NULL;

	if (node->operation != OP_EQ && node->operation != OP_NE && node->operation != OP_GLOB)
		return give_up(parser, "text is compared with ==, != or ~");
	if (!end)
		return give_up(parser, "text in quotes is missing");
	parser->at = end + 1;
	node->string = intern_bytes(start, end - start);
	return node->string ? arena_copy(parser->arena, node, sizeof(*node)) : NULL;
}

static const struct event_filter *parse_comparison(struct filter_parser *parser)
{
	struct event_filter node = {};

	if (!parse_operand(parser, &node))
		return give_up(parser, "the event has no such field");
	while (!accept_sign(parser, comparisons[node.operation])) {
		if (++node.operation == ARRAY_SIZE(comparisons))
			return give_up(parser, "one of == != < <= > >= & ~ is missing");
	}
	skip_spaces(parser);
	return node.field.is_text ? parse_string(parser, &node) : parse_number(parser, &node);
}

static const struct event_filter *parse_any(struct filter_parser *parser);

static const struct event_filter *parse_term(struct filter_parser *parser)
{
	const struct event_filter *inner;

	if (accept_sign(parser, "!")) {
		inner = parse_term(parser);
		return combine(parser, OP_NOT, inner, inner);
	}
	if (!accept_sign(parser, "("))
		return parse_comparison(parser);
	inner = parse_any(parser);
	return !inner || accept_sign(parser, ")") ? inner : give_up(parser, "a ) is missing");
}

static const struct event_filter *parse_all(struct filter_parser *parser)
{
	const struct event_filter *node = parse_term(parser);

	while (node && accept_sign(parser, "&&"))
		node = combine(parser, OP_AND, node, parse_term(parser));
	return node;
}

static const struct event_filter *parse_any(struct filter_parser *parser)
{
	const struct event_filter *node = parse_all(parser);

	while (node && accept_sign(parser, "||"))
		node = combine(parser, OP_OR, node, parse_all(parser));
	return node;
}

int event_filter_parse(const char *text, const struct format_file *format, struct arena *arena,
		       const struct event_filter **ret)
{
	struct filter_parser parser = { text, format, arena };
	const struct event_filter *filter;

	if (strlen(text) > MAX_FILTER_LENGTH)
		return log_fail(-E2BIG, "the filter of %s:%s is past the limit of %d characters",
				format->system, format->name, MAX_FILTER_LENGTH);
	filter = parse_any(&parser);
	if (filter && *parser.at)
		filter = give_up(&parser, "&& or || is missing");
	if (!filter && !parser.problem)
		return -ENOMEM;
	if (!filter)
		return log_fail(-EINVAL, "cannot use --filter '%s' for %s:%s: %s, at %s%s%s", text,
				format->system, format->name, parser.problem,
				*parser.at ? "'" : "the end", parser.at, *parser.at ? "'" : "");
	*ret = filter;
	return 0;
}

static bool number_passes(const struct event_filter *filter, uint64_t number)
{
	int order = filter->field.is_signed ? compare((int64_t)number, (int64_t)filter->number) :
					      compare(number, filter->number);

	switch (filter->operation) {
	case OP_EQ:
		return order == 0;
	case OP_NE:
		return order != 0;
	case OP_LE:
		return order <= 0;
	case OP_GE:
		return order >= 0;
	case OP_LT:
		return order < 0;
	case OP_GT:
		return order > 0;
	default:
		return number & filter->number;
	}
}

static bool string_passes(const struct event_filter *filter, const char *string)
{
	bool negated = *filter->string == '!';

	if (filter->operation == OP_GLOB)
		return (fnmatch(filter->string + negated, string, 0) == 0) != negated;
	return (strcmp(filter->string, string) == 0) == (filter->operation == OP_EQ);
}

static bool field_passes(const struct event_filter *filter, const struct raw_record *record)
{
	const struct field *field = &filter->field;
	char string[MAX_FILTER_LENGTH + 2];
	const char *text;
	uint64_t number;
	size_t len;

	if (!filter->string)
		return field_number(field, record, &number) && number_passes(filter, number);
	len = field_string(field, record, &text);
	snprintf(string, sizeof(string), "%.*s", (int)len, text);
	return string_passes(filter, string);
}

bool event_filter_passes(const struct event_filter *filter, const struct raw_record *record,
			 unsigned int cpu, const char *comm)
{
	if (filter->left) {
		bool left = event_filter_passes(filter->left, record, cpu, comm);

		if (filter->operation == OP_NOT)
			return !left;
		if (left == (filter->operation == OP_OR))
			return left;
		return event_filter_passes(filter->right, record, cpu, comm);
	}
	if (filter->operand == OPERAND_CPU)
		return number_passes(filter, cpu);
	if (filter->operand == OPERAND_COMM)
		return comm && string_passes(filter, comm);
	return field_passes(filter, record);
}
