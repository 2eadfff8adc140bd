// SPDX-License-Identifier: GPL-2.0-only
#include "graph/passes/choose.h"

#include "graph/passes/arguments.h"
#include "symbols/value.h"
#include "trace/pattern.h"
#include "util/containers/intern.h"
#include "util/containers/map.h"
#include "util/log.h"

#define MAX_LISTED_NAMES 40

struct chooser {
	const struct selection *selection;
	const struct strlist *patterns; /* of the candidates; none for the top-level calls */
	const struct trace_info *info;
	struct symbols *symbols;
	struct choice_stats *stats;
	struct map matches; /* whether each function that was seen matches the patterns */
	struct map unfinished; /* the tasks whose chosen calls may still be open */
	uint64_t start_ns;

	const struct where_name *names;
	size_t nr_names;
	uint64_t found; /* a bit for each of the names that some candidate had */
	struct strlist offered; /* the arguments that the candidates had */
	const struct function *first, *other; /* two of the traced candidates */
};

/* What is known of the call that is being judged. */
struct judged_call {
	struct chooser *chooser;
	const struct task *task;
	const struct call *call;
	bool is_inlined;
	const struct event *exit;
	struct value_type result;
	struct argument arguments[2 * EVENT_MAX_ARGS];
	size_t nr_arguments;
};

int chooser_new(const struct selection *selection, const struct trace_info *info,
		struct symbols *symbols, struct choice_stats *stats, struct chooser **ret)
{
	struct chooser *chooser;

	*ret = NULL;
	if (!selection_chooses_calls(selection))
		return 0;
	*ret = chooser = malloc(sizeof(*chooser));
	if (!chooser)
		return -ENOMEM;
	*chooser = (struct chooser){ selection,
				     selection->graph.count ? &selection->graph : &selection->trace,
				     info, symbols, stats };
	if (selection->where)
		chooser->nr_names = where_names(selection->where, &chooser->names);
	return 0;
}

void chooser_free(struct chooser *chooser)
{
	if (!chooser)
		return;
	map_clear(&chooser->matches);
	map_clear(&chooser->unfinished);
	strlist_clear(&chooser->offered);
	free(chooser);
}

void chooser_note_start(struct chooser *chooser, const struct event *events, size_t count)
{
	for (size_t i = 0; i < count && !chooser->start_ns; i++) {
		if (events[i].type <= EVENT_LEAF && events[i].flags & EVENT_HAS_TIME)
			chooser->start_ns = events[i].time_ns;
	}
}

bool chooser_in_window(const struct chooser *chooser, const struct call *call)
{
	return window_contains(&chooser->selection->window, chooser->start_ns,
			       call->frame.start_ns);
}

bool chooser_takes_text(const struct chooser *chooser, const struct call *text)
{
	return !chooser->selection->where && !chooser->selection->first &&
	       chooser_in_window(chooser, text);
}

static bool may_be_candidate(struct chooser *chooser, const struct call *call)
{
	static bool answers[] = { false, true };
	bool *answer = map_get(&chooser->matches, map_key(call->func), 0);

	if (!chooser->patterns->count)
		return !call->parent;
	if (!answer) {
		answer = &answers[any_pattern_matches(chooser->patterns, call->func->name,
						      call->func->module)];
		/* Without memory the answer is still right, only not kept. */
		map_put(&chooser->matches, map_key(call->func), 0, answer);
	}
	return *answer;
}

bool chooser_waits_for(struct chooser *chooser, const struct call *top)
{
	for (; chooser->selection->where && top && !top->emitted; top = top->parent) {
		if (may_be_candidate(chooser, top))
			return true;
	}
	return false;
}

static int offer(struct chooser *chooser, const char *text, size_t len)
{
	struct strlist *offered = &chooser->offered;
	const char *name = intern_bytes(text, len);

	if (!name)
		return -ENOMEM;
	for (size_t i = 0; i < offered->count; i++) {
		if (offered->items[i] == name)
			return 0;
	}
	return offered->count < MAX_LISTED_NAMES ? strlist_add(offered, name) : 0;
}

static int refuse_unrecorded(const struct chooser *chooser, const struct where_name *name)
{
	const struct trace_info *info = chooser->info;

	if (name->field == WHERE_RESULT && !name->may_be_argument)
		return log_fail(
			-EINVAL,
			"--where: %s has no return values, which '%s' needs\n"
			"trace with funcgraph-retval, on a kernel that has CONFIG_FUNCTION_GRAPH_RETVAL",
			info->name, name->text);
	return log_fail(-EINVAL,
			"--where: %s has no arguments, which '%s' needs\n"
			"record with --graph-opts args, or trace with the funcgraph-args option",
			info->name, name->text);
}

static int refuse_name(const struct chooser *chooser, const struct where_name *name)
{
	struct writer list __cleanup(writer_clear) = {};
	const char *who = chooser->other ? NULL : chooser->first->name;

	if (name->field == WHERE_ARGUMENT && !chooser->offered.count &&
	    !(chooser->info->content & TRACE_HAS_ARGS) && !chooser->symbols)
		return refuse_unrecorded(chooser, name);
	if (name->field == WHERE_ARGUMENT && chooser->offered.count &&
	    strcmp(chooser->offered.items[0], "arg0") == 0)
		return log_fail(-EINVAL,
				"--where: without debug info, no argument is known as '%s'\n"
				"name the vmlinux with -k, or use the names arg0 to arg5",
				name->text);
	for (size_t i = 0; i < chooser->offered.count; i++) {
		writer_str(&list, chooser->offered.items[i]);
		writer_str(&list, ", ");
	}
	if (!writer_string(&list))
		return -ENOMEM;
	return log_fail(-EINVAL,
			"--where: %s has %s '%s'\nthe names are: %s%sduration, comm, pid, cpu",
			who ?: "none of the functions", who ? "no" : "a value named", name->text,
			list.data ?: "", name->field == WHERE_RESULT ? "" : "ret, ");
}

static bool is_single_function(const struct strlist *patterns)
{
	return patterns->count == 1 && !strpbrk(patterns->items[0], "*?[:");
}

/* Notes which names @candidate has. One that it has, but that no call can have, is refused. */
static int check_names(struct chooser *chooser, struct judged_call *candidate)
{
	const struct function *function = candidate->call->link->function;
	unsigned int content = chooser->info->content;

	if (!chooser->first)
		chooser->first = function;
	else if (function != chooser->first)
		chooser->other = function;

	for (size_t i = 0; i < chooser->nr_names; i++) {
		const struct where_name *name = &chooser->names[i];
		bool found = name->field != WHERE_ARGUMENT;

		if ((!found || name->may_be_argument) &&
		    arguments_find(candidate->arguments, candidate->nr_arguments, name->text)) {
			found = true;
			if (!(content & TRACE_HAS_ARGS))
				return refuse_unrecorded(chooser, name);
		} else if (name->field == WHERE_RESULT) {
			found = candidate->result.kind != VALUE_VOID;
			if (candidate->exit && !(content & TRACE_HAS_RETVAL))
				return refuse_unrecorded(chooser,
							 &(struct where_name){ name->text,
									       WHERE_RESULT });
		}
		chooser->found |= (uint64_t)found << i;
	}
	if ((size_t)__builtin_popcountll(chooser->found) == chooser->nr_names)
		return 0;

	for (size_t i = 0; i < candidate->nr_arguments; i++) {
		if (offer(chooser, candidate->arguments[i].name, candidate->arguments[i].name_len))
			return -ENOMEM;
	}
	/* There is no need to wait for other functions. A clone may lack an argument, though. */
	if (is_single_function(chooser->patterns) && !strchr(function->name, '.') &&
	    candidate->nr_arguments)
		return chooser_finish(chooser);
	return 0;
}

int chooser_finish(struct chooser *chooser)
{
	for (size_t i = 0; chooser->first && i < chooser->nr_names; i++) {
		if (!(chooser->found & 1ULL << i))
			return refuse_name(chooser, &chooser->names[i]);
	}
	return 0;
}

static struct where_value typed_value(struct value_type type, uint64_t bits)
{
	if (type.kind == VALUE_SIGNED)
		return (struct where_value){ value_signed(type, bits), true, type.size };
	return (struct where_value){ value_unsigned(type, bits), false, type.size };
}

/* An error is its negative number, also in a pointer or in a register of unknown type. */
static bool get_result(const struct judged_call *candidate, struct where_value *ret)
{
	const struct event *exit = candidate->exit;
	struct value_type type = candidate->result;
	int error;

	if (!exit || !(exit->flags & EVENT_HAS_RETVAL) || type.kind == VALUE_VOID ||
	    type.size > REGISTER_SIZE)
		return false;
	error = value_errno(type, exit->retval);
	if (error)
		*ret = (struct where_value){ (uint64_t)-error, true, type.size };
	else
		*ret = typed_value(type, exit->retval);
	return true;
}

static bool get_value(void *context, size_t index, struct where_value *ret)
{
	struct judged_call *candidate = context;
	const struct where_name *name = &candidate->chooser->names[index];
	unsigned int content = candidate->chooser->info->content;
	const struct argument *argument = NULL;
	const struct call *call = candidate->call;

	if (name->field == WHERE_ARGUMENT || name->may_be_argument)
		argument = arguments_find(candidate->arguments, candidate->nr_arguments,
					  name->text);
	if (argument) {
		*ret = typed_value(argument->type, argument->value);
		return argument->has_value;
	}
	switch (name->field) {
	case WHERE_RESULT:
		return get_result(candidate, ret);
	case WHERE_DURATION:
		ret->bits = call->duration_ns;
		return call->has_duration && !candidate->is_inlined;
	case WHERE_COMM:
		ret->text = candidate->task->comm;
		return candidate->task->pid != PID_UNKNOWN;
	case WHERE_PID:
		ret->bits = candidate->task->pid;
		return candidate->task->pid != PID_UNKNOWN;
	case WHERE_CPU:
		ret->bits = call->frame.cpu;
		return content & TRACE_HAS_CPU;
	default:
		return false;
	}
}

static int describe(struct chooser *chooser, struct judged_call *candidate)
{
	const struct call *call = candidate->call;
	const struct record *entry = call_entry(call), *exit = call_exit(call);
	const struct signature *signature = NULL;

	if (chooser->symbols && call->link->symbol && call->records) {
		int err = symbols_signature(chooser->symbols, call->link->symbol, &signature);

		if (err)
			return err;
		candidate->result = signature->result;
	}
	candidate->exit = exit ? &exit->event : NULL;
	candidate->nr_arguments = arguments_list(entry ? &entry->event : NULL, signature,
						 candidate->arguments);
	return check_names(chooser, candidate);
}

int chooser_choose(struct chooser *chooser, const struct task *task, const struct call *call,
		   bool is_inlined)
{
	const struct selection *selection = chooser->selection;
	struct judged_call candidate = { chooser, task, call, is_inlined };
	struct choice_stats *stats = chooser->stats;
	enum where_truth truth = WHERE_TRUE;

	if (selection->first && stats->nr_chosen == selection->first)
		return 0;
	stats->nr_candidates++;
	if (selection->where) {
		int err = is_inlined ? 0 : describe(chooser, &candidate);

		if (err)
			return err;
		truth = where_evaluate(selection->where, get_value, &candidate);
	}
	if (truth == WHERE_UNKNOWN && is_inlined)
		stats->nr_inlined++;
	else if (truth == WHERE_UNKNOWN)
		stats->nr_unknown++;
	if (truth != WHERE_TRUE)
		return 0;
	stats->nr_chosen++;
	if (is_inlined && call->parent)
		call = call->parent;
	if (!call->closed && map_put(&chooser->unfinished, map_key(task), 0, chooser))
		return -ENOMEM;
	return 1;
}

void chooser_note_return(struct chooser *chooser, const struct task *task)
{
	map_remove(&chooser->unfinished, map_key(task), 0);
}

bool chooser_is_done(const struct chooser *chooser)
{
	return chooser->selection->first && !chooser->unfinished.count &&
	       chooser->stats->nr_chosen == chooser->selection->first;
}
