// SPDX-License-Identifier: GPL-2.0-only
/* Asks the path search, and decides what may be claimed from its findings. */
#include "analysis/errors/explanation.h"

#include <errno.h>
#include <string.h>

#include "infer/paths/recorded.h"
#include "symbols/value.h"
#include "util/text/errnames.h"

/* An error may replace one that has itself replaced another. */
#define MAX_REPLACED 2
#define SHORT_LIST 3

void explainer_clear(struct explainer *explainer)
{
	path_finder_free(explainer->finder);
	map_clear(&explainer->by_content);
	map_clear(&explainer->by_calls);
	map_clear(&explainer->by_likeness);
	arena_clear(&explainer->arena);
}

static int describe_tested(struct symbols *symbols, const struct candidate *candidate,
			   struct tested_call *tested)
{
	const struct path_call *call = candidate->tested;
	uint64_t result = call->has_result ? call->result : (uint64_t)candidate->tested_result;
	const struct signature *signature;
	struct value_type type;
	int err;

	tested->function = call->function;
	if (!call->symbol || !(call->has_result || candidate->is_tested_known))
		return 0;
	err = symbols_signature(symbols, call->symbol, &signature);
	if (err)
		return err;
	type = signature->result;
	tested->is_inferred = !call->has_result;
	tested->result = value_errno(type, result);
	if (tested->result) {
		tested->kind = RESULT_ERROR;
	} else if (type.kind == VALUE_POINTER) {
		tested->kind = result ? RESULT_UNKNOWN : RESULT_NULL;
	} else if (type.kind == VALUE_BOOL) {
		tested->kind = RESULT_BOOL;
		tested->result = !!value_unsigned(type, result);
	} else if ((type.kind == VALUE_SIGNED || type.kind == VALUE_UNSIGNED) &&
		   !recorded_is_large(result, type.size)) {
		tested->kind = RESULT_NUMBER;
		tested->result = type.kind == VALUE_SIGNED ? value_signed(type, result) :
							     (int64_t)value_unsigned(type, result);
	}
	return 0;
}

/* An error pointer is often handed to the next call, which only passes it back. */
static const struct kept_call *failing_callee(const struct kept_call *call)
{
	const struct kept_call *found = NULL;
	int previous = 0;

	for (const struct path_call *callee = call->call.callees; callee; callee = callee->next) {
		if (kept_call_of(callee)->error == call->error && previous != call->error)
			found = kept_call_of(callee);
		previous = kept_call_of(callee)->error;
	}
	return call->error ? found : NULL;
}

/* The stack as the recorded results alone give it. */
static int follow_results(const struct kept_call *top, struct arena *arena,
			  struct explanation *explanation)
{
	struct path_frame *frame;
	size_t depth = 1;

	for (const struct kept_call *call = top; (call = failing_callee(call));)
		depth += 1 + chain_length(call->chain);
	frame = arena_alloc(arena, depth * sizeof(*frame));
	if (!frame)
		return -ENOMEM;
	explanation->stack = frame;
	explanation->depth = depth;

	frame->function = top->call.function;
	for (const struct kept_call *call = top; (call = failing_callee(call));) {
		for (const struct chain *added = call->chain; added; added = added->outer) {
			frame[added->length].function = added->function;
			frame[added->length].is_inlined = added->kind == FRAME_INLINE;
			frame[added->length].is_untraced = added->kind == FRAME_UNTRACED;
			frame[added->length - 1].position = *added->called_at;
		}
		frame += chain_length(call->chain);
		frame->position = *call->called_at;
		(++frame)->function = call->call.function;
	}
	return 0;
}

static uint64_t hash_frames(uint64_t hash, const struct path_frame *frames, size_t count)
{
	for (const struct path_frame *frame = frames; frame < frames + count; frame++) {
		hash = hash_pair(hash, map_key(frame->function));
		hash = hash_pair(hash, map_key(frame->position.file));
		hash = hash_pair(hash, frame->position.line * 2ULL + frame->is_inferred);
	}
	return hash;
}

static uint64_t hash_line(uint64_t hash, const struct blamed_line *line)
{
	hash = hash_pair(hash_frames(hash, line->frames, line->nr_frames), line->kind);
	hash = hash_pair(hash, map_key(line->tested.function) + line->tested.kind);
	return hash_pair(hash, (uint64_t)line->tested.result * 2 + line->tested.is_inferred);
}

static const struct path_frame *keep_frames(struct arena *arena, const struct path_frame *frames,
					    size_t count)
{
	return arena_copy(arena, frames, count * sizeof(*frames));
}

/* The lasting explanation that equals @found, whose @lines are its candidates or its lead. */
static int keep(struct explainer *explainer, struct explanation found, struct blamed_line *lines,
		size_t count, const struct explanation **ret)
{
	uint64_t hash = hash_pair(map_key(found.replaced), map_key(found.gap_in) + found.gap);
	uint64_t stack = hash_frames(found.error, found.stack, found.depth);
	struct arena *arena = &explainer->arena;

	for (size_t i = 0; i < count; i++)
		hash = hash_line(hash, &lines[i]);
	*ret = map_get(&explainer->by_content, stack, hash);
	if (*ret)
		return 0;

	for (size_t i = 0; i < count; i++) {
		lines[i].frames = keep_frames(arena, lines[i].frames, lines[i].nr_frames);
		if (!lines[i].frames)
			return -ENOMEM;
	}
	lines = count ? arena_copy(arena, lines, count * sizeof(*lines)) : NULL;
	found.candidates = found.candidates ? lines : NULL;
	found.lead = found.lead ? lines : NULL;
	found.stack = keep_frames(arena, found.stack, found.depth);
	*ret = arena_copy(arena, &found, sizeof(found));
	if (!*ret || !found.stack || (count && !lines))
		return -ENOMEM;
	return map_put(&explainer->by_content, stack, hash, (void *)*ret);
}

static int explain_result(struct explainer *explainer, const struct kept_call *call, int error,
			  int level, const struct explanation **ret);

/* A cause of which nothing can be told adds nothing to the name of the callee. */
static int explain_replaced(struct explainer *explainer, const struct candidate *candidate,
			    const struct tested_call *tested, int level,
			    struct explanation *explanation)
{
	const struct explanation *replaced;
	int err;

	if (level == MAX_REPLACED || (tested->kind != RESULT_ERROR && tested->kind != RESULT_NULL))
		return 0;
	err = explain_result(explainer, kept_call_of(candidate->tested), tested->result, level + 1,
			     &replaced);
	if (!err && replaced->nr_candidates && replaced->candidates->kind < CANDIDATE_VALUE)
		explanation->replaced = replaced;
	return err;
}

static int search(struct explainer *explainer, const struct kept_call *call, int error,
		  struct arena *arena, struct findings *findings)
{
	*findings = (struct findings){ .gap = GAP_NO_CODE, .gap_in = call->call.function };
	if (!explainer->symbols)
		return 0;
	if (!explainer->finder)
		explainer->finder = path_finder_new(explainer->symbols);
	if (!explainer->finder)
		return -ENOMEM;
	return path_finder_search(explainer->finder, &call->call, -error, arena, findings);
}

/* The line that uses a header's function is right too, so a long list does without the header's. */
static void shorten(struct findings *findings)
{
	size_t count = 0;

	if (findings->count <= SHORT_LIST)
		return;
	for (size_t i = 0; i < findings->count; i++) {
		if (!(findings->candidates[i].caveats & CAVEAT_HEADER))
			findings->candidates[count++] = findings->candidates[i];
	}
	findings->count = count;
}

static int explain_result(struct explainer *explainer, const struct kept_call *call, int error,
			  int level, const struct explanation **ret)
{
	struct arena scratch __cleanup(arena_clear) = {};
	struct explanation explanation = { .error = error };
	struct blamed_line *lines;
	struct findings findings;
	int err = search(explainer, call, error, &scratch, &findings);

	if (!err)
		err = source_check(explainer->sources, error, &findings);
	if (err)
		return err;
	shorten(&findings);
	explainer->syscall_args_read |= findings.syscall_args_read;
	explanation.gap = findings.gap;
	explanation.gap_in = findings.gap_in;
	lines = arena_alloc(&scratch, (findings.count + 1) * sizeof(*lines));
	if (!lines)
		return -ENOMEM;
	for (size_t i = 0; i < findings.count && !err; i++) {
		const struct candidate *candidate = &findings.candidates[i];

		lines[i] = (struct blamed_line){ candidate->kind, candidate->frames,
						 candidate->nr_frames, candidate->last_line,
						 candidate->case_line };
		if (candidate->tested)
			err = describe_tested(explainer->symbols, candidate, &lines[i].tested);
	}
	if (!err && !findings.count)
		err = follow_results(call, &scratch, &explanation);
	if (!err && findings.count)
		err = explain_replaced(explainer, findings.candidates, &lines->tested, level,
				       &explanation);
	if (err)
		return err;

	if (findings.count) {
		explanation.is_inferred = lines->tested.is_inferred;
		explanation.stack = lines->frames;
		explanation.depth = lines->nr_frames;
	}
	for (size_t i = 0; i < explanation.depth; i++)
		explanation.is_inferred |= explanation.stack[i].is_inferred;
	if (findings.count == 1 && (findings.gap || lines->kind >= CANDIDATE_VALUE)) {
		explanation.lead = lines;
	} else if (findings.count) {
		explanation.candidates = lines;
		explanation.nr_candidates = findings.count;
	}
	return keep(explainer, explanation, lines, findings.count, ret);
}

/* What is known of the failures whose calls and values look alike. */
struct likeness {
	unsigned int syscall_args_read; /* the other registers hold leftovers */
};

static int likeness_of(struct explainer *explainer, const struct kept_call *call,
		       struct likeness **ret)
{
	uint64_t hash = 0;
	int err = recorded_hash(explainer->symbols, &call->call, &hash);

	if (err)
		return err;
	*ret = map_get(&explainer->by_calls, hash, call->error);
	if (*ret)
		return 0;
	*ret = arena_alloc(&explainer->arena, sizeof(**ret));
	return *ret ? map_put(&explainer->by_calls, hash, call->error, *ret) : -ENOMEM;
}

int explain(struct explainer *explainer, const struct kept_call *call,
	    const struct explanation **ret)
{
	struct likeness *likeness;
	int err;

	if (!explainer->symbols)
		return explain_result(explainer, call, call->error, 0, ret);
	err = likeness_of(explainer, call, &likeness);
	if (err)
		return err;
	*ret = map_get(&explainer->by_likeness, map_key(likeness),
		       recorded_hash_syscall(&call->call, likeness->syscall_args_read));
	if (*ret)
		return 0;

	explainer->syscall_args_read = 0;
	err = explain_result(explainer, call, call->error, 0, ret);
	if (err)
		return err;
	likeness->syscall_args_read |= explainer->syscall_args_read;
	return map_put(&explainer->by_likeness, map_key(likeness),
		       recorded_hash_syscall(&call->call, likeness->syscall_args_read),
		       (void *)*ret);
}
