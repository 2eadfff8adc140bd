// SPDX-License-Identifier: GPL-2.0-only
/* The source is not parsed. It is only searched for a few words, and its indentation is measured. */
#include "analysis/errors/source_check.h"

#include <ctype.h>
#include <string.h>

#include "util/text/errnames.h"

/* Of a test that takes several lines, and the statement that it guards. */
#define MAX_TEST_LINES 4
#define MAX_SHOWN_LINES 6

int source_of_frame(struct source_tree *sources, const struct path_frame *frame,
		    const struct source_file **ret)
{
	const struct source_file *file;
	int err;

	*ret = NULL;
	if (!frame->position.file)
		return 0;
	err = source_tree_get(sources, frame->position.file, frame->function, &file);
	if (!err && file->path && !file->difference)
		*ret = file;
	return err;
}

static bool is_word_byte(char c)
{
	return isalnum((unsigned char)c) || c == '_';
}

static bool has_word(const struct source_file *file, unsigned int first, unsigned int last,
		     const char *word)
{
	for (const char *text; first <= last && (text = source_line(file, first)); first++) {
		for (const char *at = text; (at = strstr(at, word)); at++) {
			if ((at == text || !is_word_byte(at[-1])) &&
			    !is_word_byte(at[strlen(word)]))
				return true;
		}
	}
	return false;
}

/* The line on which the first statement ends that starts at @line or is guarded by it. */
static unsigned int statement_end(const struct source_file *file, unsigned int line)
{
	unsigned int last = line;

	for (const char *text; (text = source_line(file, last)); last++) {
		if (strchr(text, ';') || has_word(file, last, last, "switch") ||
		    last + 1 == line + MAX_TEST_LINES)
			break;
	}
	return last;
}

static size_t indent_of(const char *text)
{
	size_t tabs = strspn(text, "\t");

	return 8 * tabs + strspn(text + tabs, " ");
}

/* Whether @line lies in what the test at @test guards, so that the two say the same. */
static bool is_guarded(const struct source_file *file, unsigned int test, unsigned int line)
{
	const char *first = source_line(file, test);

	for (const char *text; first && line > test && (text = source_line(file, line)); line--) {
		if (*text && indent_of(text) <= indent_of(first))
			return false;
	}
	return first && line == test;
}

/* Returns 1 if the function of @frame names the error up to the end of its statement, or 0. */
static int names_error(struct source_tree *sources, const struct path_frame *frame,
		       const char *name)
{
	const struct source_file *file;
	int err = source_of_frame(sources, frame, &file);

	if (err || !file || frame->position.file != frame->function->file)
		return err;
	return has_word(file, frame->function->line, statement_end(file, frame->position.line),
			name);
}

/* Returns 1 if @candidate can be ruled out, or 0. @name is NULL if the error has none. */
static int is_ruled_out(struct source_tree *sources, struct candidate *candidate, const char *name)
{
	const struct path_frame *frame = &candidate->frames[candidate->nr_frames - 1];
	unsigned int line = frame->position.line;
	const struct source_file *file;
	int found = candidate->caveats ? source_of_frame(sources, frame, &file) : 0;

	if (found || !candidate->caveats || !file)
		return found;
	if (candidate->caveats & CAVEAT_MERGED && !has_word(file, line, line, "if"))
		return 1;
	if (!name)
		return 0;
	if (candidate->caveats & CAVEAT_CONSTANT)
		return !has_word(file, line, line, name) ||
		       is_guarded(file, candidate->test_line, line);
	for (size_t i = 1; candidate->caveats & CAVEAT_CALLER && i <= candidate->nr_inner; i++) {
		found = names_error(sources, frame + i, name);
		if (found)
			return found;
	}
	if (!(candidate->caveats & CAVEAT_HEADER))
		return 0;
	found = names_error(sources, frame, name);
	candidate->caveats &= ~CAVEAT_HEADER;
	return found < 0 ? found : !found;
}

static bool is_case(const struct source_file *file, unsigned int line)
{
	return has_word(file, line, line, "case") || has_word(file, line, line, "default");
}

/* The one case of the switch at @line that has the error and no test for it, or 0. */
static unsigned int find_case(const struct source_file *file, unsigned int line, const char *name)
{
	size_t indent = indent_of(source_line(file, line));
	unsigned int found = 0;

	for (const char *text; (text = source_line(file, ++line));) {
		if (indent_of(text) <= indent && strchr(text, '}') && !strchr(text, '{') &&
		    !is_case(file, line + 1) && !is_case(file, line + 2))
			break;
		if (indent_of(text) != indent + 8 || !has_word(file, line, line, name))
			continue;
		if (found)
			return 0;
		found = line;
	}
	return found;
}

/* A test may guard another statement, and fall through to the error a few lines below. */
static int find_last_line(struct source_tree *sources, struct candidate *candidate,
			  const char *name)
{
	const struct path_frame *frame = &candidate->frames[candidate->nr_frames - 1];
	unsigned int first = frame->position.line, end;
	const struct source_file *file;
	const char *text;
	int err = source_of_frame(sources, frame, &file);

	if (err || !file || candidate->kind != CANDIDATE_TEST)
		return err;
	if (has_word(file, first, first, "switch")) {
		candidate->last_line = first;
		candidate->case_line = name ? find_case(file, first, name) : 0;
		return 0;
	}
	end = statement_end(file, first);
	candidate->last_line = max(candidate->last_line, end);
	if (!name || has_word(file, first, end, name) || has_word(file, first, end, "goto"))
		return 0;
	for (end++;
	     end <= first + MAX_SHOWN_LINES && (text = source_line(file, end)) && *text != '}';
	     end++) {
		if (has_word(file, end, end, name)) {
			candidate->last_line = end;
			break;
		}
	}
	return 0;
}

int source_check(struct source_tree *sources, int error, struct findings *findings)
{
	const char *name = error ? errno_name(error) : NULL;
	size_t count = 0;

	for (size_t i = 0; i < findings->count; i++) {
		int is_out = is_ruled_out(sources, &findings->candidates[i], name);

		if (!is_out)
			is_out = find_last_line(sources, &findings->candidates[i], name);
		if (is_out < 0)
			return is_out;
		if (!is_out)
			findings->candidates[count++] = findings->candidates[i];
	}
	findings->count = count;
	return 0;
}
