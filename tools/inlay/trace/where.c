// SPDX-License-Identifier: GPL-2.0-only
#include "trace/where.h"

#include <ctype.h>
#include <fnmatch.h>

#include "util/containers/intern.h"
#include "util/log.h"
#include "util/text/errnames.h"
#include "util/text/units.h"

#define MAX_COMPARISONS 64
#define MAX_NESTING 64

/* An operator comes before those that it starts with. */
enum comparator {
	OP_EQ,
	OP_NE,
	OP_LE,
	OP_GE,
	OP_LT,
	OP_GT,
	OP_BITS,
	OP_GLOB,
	NR_OPS
};
static const char *const comparators[NR_OPS] = { "==", "!=", "<=", ">=", "<", ">", "&", "~" };

struct where_comparison {
	enum comparator op;
	struct where_value operand;
};

enum where_node_kind {
	NODE_COMPARISON,
	NODE_AND,
	NODE_OR
};

struct where_node {
	enum where_node_kind kind;
	bool negated;
	unsigned int left, right; /* nodes; for a comparison, @left is its index */
};

struct where {
	struct where_name names[MAX_COMPARISONS];
	struct where_comparison comparisons[MAX_COMPARISONS];
	struct where_node nodes[2 * MAX_COMPARISONS]; /* the last is the whole expression */
	unsigned int nr_comparisons, nr_nodes;
};

struct where_parser {
	struct where *where;
	const char *text, *at;
	unsigned int nesting;
};

static int fail(const struct where_parser *parser, const char *at, const char *problem)
{
	int column = at - parser->text;

	return log_fail(-EINVAL, "--where: at position %d: %s\n  %s\n  %*s^", column + 1, problem,
			parser->text, column, "");
}

static const char *skip_spaces(struct where_parser *parser)
{
	while (isspace((unsigned char)*parser->at))
		parser->at++;
	return parser->at;
}

static bool accept(struct where_parser *parser, const char *token)
{
	if (strncmp(skip_spaces(parser), token, strlen(token)) != 0)
		return false;
	parser->at += strlen(token);
	return true;
}

static int parse_name(struct where_parser *parser, struct where_name *ret)
{
	static const struct where_name built_in[] = {
		{ "ret", WHERE_RESULT },	{ "retval", WHERE_RESULT, true },
		{ "duration", WHERE_DURATION }, { "comm", WHERE_COMM },
		{ "COMM", WHERE_COMM },		{ "common_comm", WHERE_COMM },
		{ "pid", WHERE_PID, true },	{ "common_pid", WHERE_PID },
		{ "cpu", WHERE_CPU, true },	{ "CPU", WHERE_CPU },
		{ "common_cpu", WHERE_CPU },
	};
	const char *start = skip_spaces(parser), *name;

	while (isalnum((unsigned char)*parser->at) || *parser->at == '_')
		parser->at++;
	if (parser->at == start || isdigit((unsigned char)*start))
		return fail(parser, start, "expected a name: an argument's, ret or duration");
	name = intern_bytes(start, parser->at - start);
	if (!name)
		return -ENOMEM;
	*ret = (struct where_name){};
	for (size_t i = 0; i < ARRAY_SIZE(built_in); i++) {
		if (strcmp(name, built_in[i].text) == 0)
			*ret = built_in[i];
	}
	ret->text = name;
	return 0;
}

static int parse_comparator(struct where_parser *parser, bool is_text, enum comparator *ret)
{
	const char *start = skip_spaces(parser);
	enum comparator op = 0;

	if (strncmp(start, "&&", 2) == 0)
		op = NR_OPS;
	while (op < NR_OPS && !accept(parser, comparators[op]))
		op++;
	if (is_text && op != OP_EQ && op != OP_NE && op != OP_GLOB)
		return fail(parser, start, "expected one of == != ~");
	if (!is_text && op >= OP_GLOB)
		return fail(parser, start, "expected one of == != < <= > >= &");
	*ret = op;
	return 0;
}

/* A word up to the next operator, or anything in quotes. */
static int parse_word(struct where_parser *parser, const char **ret)
{
	const char *start = skip_spaces(parser), *end;

	if (*start == '"' || *start == '\'') {
		end = strchr(start + 1, *start);
		if (!end)
			return fail(parser, start, "this quote is not closed");
		start++;
		parser->at = end + 1;
	} else {
		parser->at = end = start + strcspn(start, " \t\r\n()&|");
		if (end == start)
			return fail(parser, start, "expected a value");
	}
	*ret = intern_bytes(start, end - start);
	return *ret ? 0 : -ENOMEM;
}

/* As in C: decimal, hexadecimal or octal, or a constant such as -EINVAL. */
static bool parse_number(const char *word, struct where_value *ret)
{
	bool negative = *word == '-';
	uint64_t size;
	char *end;

	word += negative;
	if (strcmp(word, "NULL") == 0 || strcmp(word, "false") == 0) {
		size = 0;
	} else if (strcmp(word, "true") == 0) {
		size = 1;
	} else if (isdigit((unsigned char)*word)) {
		errno = 0;
		size = strtoull(word, &end, 0);
		if (errno || *end)
			return false;
	} else {
		size = errno_by_name(word, strlen(word));
		if (!size)
			return false;
	}
	*ret = (struct where_value){ .bits = negative ? -size : size, .is_signed = negative };
	return !negative || size <= 1ULL << 63;
}

static int parse_operand(struct where_parser *parser, enum where_field field,
			 struct where_value *ret)
{
	const char *start = skip_spaces(parser), *word = "";
	int err = parse_word(parser, &word);

	if (err)
		return err;
	if (field == WHERE_COMM) {
		ret->text = word;
	} else if (field == WHERE_DURATION) {
		if (strcmp(word, "0") != 0 && parse_duration(word, &ret->bits))
			return fail(parser, start,
				    "expected a time with its unit, such as 2ms, 1.5us or 300ns");
	} else if (!parse_number(word, ret)) {
		return fail(parser, start, "expected a number, such as 4096, 0x40 or -EINVAL");
	}
	return 0;
}

static int parse_comparison(struct where_parser *parser)
{
	struct where *where = parser->where;
	unsigned int index = where->nr_comparisons;
	struct where_name *name = &where->names[index];
	int err;

	if (index == MAX_COMPARISONS)
		return fail(parser, skip_spaces(parser), "past the limit of 64 comparisons");
	err = parse_name(parser, name);
	if (err)
		return err;
	err = parse_comparator(parser, name->field == WHERE_COMM, &where->comparisons[index].op);
	if (err)
		return err;
	err = parse_operand(parser, name->field, &where->comparisons[index].operand);
	if (err)
		return err;
	where->nodes[where->nr_nodes++] = (struct where_node){ NODE_COMPARISON, .left = index };
	where->nr_comparisons++;
	return 0;
}

static int parse_list(struct where_parser *parser, bool is_or);

/* Like parse_list(), it leaves what it read as the last node. */
static int parse_factor(struct where_parser *parser)
{
	struct where *where = parser->where;
	bool negated = false;
	int err;

	while (accept(parser, "!"))
		negated = !negated;
	if (!accept(parser, "(")) {
		err = parse_comparison(parser);
	} else if (++parser->nesting > MAX_NESTING) {
		err = fail(parser, parser->at - 1, "past the limit of 64 open parentheses");
	} else {
		err = parse_list(parser, true);
		if (!err && !accept(parser, ")"))
			err = fail(parser, parser->at, "expected &&, || or )");
		parser->nesting--;
	}
	if (!err)
		where->nodes[where->nr_nodes - 1].negated ^= negated;
	return err;
}

static int parse_item(struct where_parser *parser, bool of_or)
{
	return of_or ? parse_list(parser, false) : parse_factor(parser);
}

static void join_with_last(struct where *where, enum where_node_kind kind, unsigned int left)
{
	where->nodes[where->nr_nodes] = (struct where_node){ kind, .left = left,
							     where->nr_nodes - 1 };
	where->nr_nodes++;
}

static int parse_list(struct where_parser *parser, bool is_or)
{
	struct where *where = parser->where;
	int err = parse_item(parser, is_or);

	while (!err && accept(parser, is_or ? "||" : "&&")) {
		unsigned int left = where->nr_nodes - 1;

		err = parse_item(parser, is_or);
		if (!err)
			join_with_last(where, is_or ? NODE_OR : NODE_AND, left);
	}
	return err;
}

int where_parse(const char *text, struct where **where)
{
	struct where_parser parser = { *where ?: calloc(1, sizeof(**where)), text, text };
	unsigned int nr_earlier;
	int err;

	*where = parser.where;
	if (!*where)
		return -ENOMEM;
	nr_earlier = parser.where->nr_nodes;
	err = parse_list(&parser, true);
	if (err)
		return err;
	if (*skip_spaces(&parser))
		return fail(&parser, parser.at, "expected && or ||");
	if (nr_earlier)
		join_with_last(parser.where, NODE_AND, nr_earlier - 1);
	return 0;
}

void where_free(struct where *where)
{
	free(where);
}

size_t where_names(const struct where *where, const struct where_name **ret)
{
	*ret = where->names;
	return where->nr_comparisons;
}

bool where_uses(const struct where *where, enum where_field field)
{
	for (size_t i = 0; where && i < where->nr_comparisons; i++) {
		if (where->names[i].field == field)
			return true;
	}
	return false;
}

bool where_needs_values(const struct where *where)
{
	for (size_t i = 0; where && i < where->nr_comparisons; i++) {
		if (where->names[i].may_be_argument)
			return true;
	}
	return where_uses(where, WHERE_ARGUMENT) || where_uses(where, WHERE_RESULT);
}

static bool is_negative(const struct where_value *value)
{
	return value->is_signed && (int64_t)value->bits < 0;
}

static int order_numbers(const struct where_value *a, const struct where_value *b)
{
	if (is_negative(a) != is_negative(b))
		return is_negative(a) ? -1 : 1;
	return compare(a->bits, b->bits);
}

/* -1 equals 0xffffffff in 32 bits, whichever of the two the type makes of them. */
static bool has_same_bits(const struct where_value *value, const struct where_value *operand)
{
	unsigned int width = value->size && value->size < 8 ? 8 * value->size : 64;
	uint64_t mask = UINT64_MAX >> (64 - width);
	bool fits = is_negative(operand) ? ~operand->bits <= mask >> 1 : operand->bits <= mask;

	return fits && !((value->bits ^ operand->bits) & mask);
}

static bool holds(const struct where_comparison *comparison, const struct where_value *value)
{
	const struct where_value *operand = &comparison->operand;

	switch (comparison->op) {
	case OP_GLOB:
		return fnmatch(operand->text, value->text, 0) == 0;
	case OP_EQ:
	case OP_NE:
		return (comparison->op == OP_EQ) == (operand->text ?
							     !strcmp(value->text, operand->text) :
							     has_same_bits(value, operand));
	case OP_BITS:
		return value->bits & operand->bits;
	case OP_LT:
		return order_numbers(value, operand) < 0;
	case OP_LE:
		return order_numbers(value, operand) <= 0;
	case OP_GT:
		return order_numbers(value, operand) > 0;
	default:
		return order_numbers(value, operand) >= 0;
	}
}

enum where_truth where_evaluate(const struct where *where,
				bool (*get)(void *context, size_t index, struct where_value *ret),
				void *context)
{
	enum where_truth truths[ARRAY_SIZE(where->nodes)], truth = WHERE_UNKNOWN;

	for (size_t i = 0; i < where->nr_nodes; i++) {
		const struct where_node *node = &where->nodes[i];
		struct where_value value = {};

		if (node->kind == NODE_AND)
			truth = min(truths[node->left], truths[node->right]);
		else if (node->kind == NODE_OR)
			truth = max(truths[node->left], truths[node->right]);
		else if (!get(context, node->left, &value))
			truth = WHERE_UNKNOWN;
		else
			truth = holds(&where->comparisons[node->left], &value) ? WHERE_TRUE :
										 WHERE_FALSE;
		truths[i] = truth = node->negated ? WHERE_TRUE - truth : truth;
	}
	return truth;
}
