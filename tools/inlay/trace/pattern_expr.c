// SPDX-License-Identifier: GPL-2.0-only
/* Evaluates an expression while it parses it. '!' binds most tightly, then '&', then '|'. */
#include "trace/pattern_expr.h"

#include <stdio.h>
#include <string.h>

#include "trace/pattern.h"

#define MAX_NESTING 64
#define MAX_PATTERN_SIZE 1024

struct evaluation {
	const char *at;
	const char *name, *module;
	int nesting;
	bool invalid;
};

static bool eval_or(struct evaluation *eval);

static bool take_sign(struct evaluation *eval, char sign)
{
	eval->at += strspn(eval->at, " ");
	if (*eval->at != sign)
		return false;
	eval->at++;
	return true;
}

/* Inside a pattern '!' is no operator, as in "[!a]". Rust's names hold spaces and parentheses. */
static bool eval_pattern(struct evaluation *eval)
{
	const char *start = eval->at, *ends = eval->nesting ? "|&)" : "|&";
	char pattern[MAX_PATTERN_SIZE];
	size_t len;

	while (*eval->at && !strchr(ends, *eval->at))
		eval->at += *eval->at == '\\' && eval->at[1] ? 2 : 1;
	for (len = eval->at - start; len && start[len - 1] == ' ';)
		len--;
	if (!len || len >= sizeof(pattern)) {
		eval->invalid = true;
		return false;
	}
	snprintf(pattern, sizeof(pattern), "%.*s", (int)len, start);
	return pattern_matches(pattern, eval->name, eval->module);
}

static bool eval_operand(struct evaluation *eval)
{
	bool negated = false, value;

	while (take_sign(eval, '!'))
		negated = !negated;
	if (!take_sign(eval, '('))
		return eval_pattern(eval) != negated;
	if (eval->nesting == MAX_NESTING) {
		eval->invalid = true;
		return false;
	}
	eval->nesting++;
	value = eval_or(eval);
	eval->nesting--;
	eval->invalid |= !take_sign(eval, ')');
	return value != negated;
}

static bool eval_and(struct evaluation *eval)
{
	bool value = eval_operand(eval);

	while (take_sign(eval, '&'))
		value &= eval_operand(eval);
	return value;
}

static bool eval_or(struct evaluation *eval)
{
	bool value = eval_and(eval);

	while (take_sign(eval, '|'))
		value |= eval_and(eval);
	return value;
}

bool pattern_expr_is_valid(const char *expr)
{
	struct evaluation eval = { .at = expr, .name = "" };

	eval_or(&eval);
	return !eval.invalid && !*eval.at;
}

bool pattern_expr_is_plain(const char *expr)
{
	return !strpbrk(expr, "|&!( ");
}

bool pattern_expr_matches(const char *expr, const char *name, const char *module)
{
	return eval_or(&(struct evaluation){ .at = expr, .name = name, .module = module });
}
