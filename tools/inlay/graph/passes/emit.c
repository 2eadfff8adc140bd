// SPDX-License-Identifier: GPL-2.0-only
#include "graph/passes/emit.h"

#include <errno.h>

struct added_frame {
	struct frame frame;
	struct frame *below; /* what was innermost before; the parent, but for a marker */
	const struct chain *chain;
	int depth; /* of the calls in it, */
	unsigned int moved; /* and their call.moved: calls that are printed apart share no frame */
	int nr_levels; /* of indentation that the chain takes up to here */
};

static struct added_frame *as_added(struct frame *frame)
{
	return container_of(frame, struct added_frame, frame);
}

/* The frame in which the chains of @parent's callees start. */
static struct frame *base_of(struct call *parent)
{
	if (!parent)
		return NULL;
	return parent->filter.shown ? &parent->frame : parent->frame.parent;
}

static inline int close_frame(struct emitter *emitter, struct task_state *task, struct frame *frame,
			      const struct frame_records *records)
{
	if (frame->parent)
		frame->parent->total_ns += frame->total_ns;
	return emitter->sink->close(emitter->sink, &task->task, frame,
				    emitter->sink->wants_records ? records : NULL);
}

static inline int close_added(struct emitter *emitter, struct task_state *task)
{
	static const struct frame_records none;
	struct added_frame *added = as_added(task->shown);
	int err = close_frame(emitter, task, &added->frame, &none);

	task->shown = added->below;
	pool_put(&emitter->frames, added);
	return err;
}

static inline bool contains(const struct added_frame *added, const struct call *call)
{
	const struct chain *chain = call->link->chain;

	while (chain && chain->length > added->chain->length)
		chain = chain->outer;
	return chain == added->chain && added->depth == call->depth && added->moved == call->moved;
}

/* Closes the added frames above @base that do not also hold @next, which may be NULL. */
static inline int close_until(struct emitter *emitter, struct task_state *task, struct frame *base,
			      const struct call *next)
{
	bool joined = false;

	while (task->shown != base && (joined || !next || !contains(as_added(task->shown), next))) {
		int err;

		joined = task->shown->flags & FRAME_JOINED;
		err = close_added(emitter, task);
		if (err)
			return err;
	}
	return 0;
}

static int levels_above(struct frame *base, struct frame *top)
{
	return top == base ? 0 : as_added(top)->nr_levels;
}

/* Where @call's line would go if it had no chain. */
static int bare_indent(const struct call *call)
{
	const struct call *parent = call->parent;

	if (!parent)
		return call->depth;
	if (!parent->filter.chain_shown)
		return parent->frame.indent + 1;
	return max(parent->frame.indent + call->depth - parent->depth, 0);
}

/* A hidden call needs its chain only for the sake of its callees. */
static bool opens_frames(const struct call *call)
{
	if (call->is_text)
		return call->link && call->filter.shown;
	return call->filter.shown || call->filter.shows_content || !call->closed;
}

static const struct call *next_to_open(const struct call *call)
{
	while (call && !opens_frames(call))
		call = call->next;
	return call;
}

/* Frames above a top-level call close with that call, unless they are what -G asks for. */
static bool closes_its_chain(const struct call *call)
{
	return !call->parent || (call->filter.chain_shown && !call->parent->filter.level &&
				 !(call->link->flags & LINK_ROOT_IN_CHAIN));
}

/* Whether the calls from @call on leave @added's parent when they leave @added. */
static bool ends_with_parent(struct added_frame *added, const struct call *call)
{
	if (closes_its_chain(call))
		return true;
	while (call && contains(added, call))
		call = next_to_open(call->next);
	return !call || !contains(as_added(added->below), call);
}

static bool can_join(const struct chain *chain)
{
	return chain->kind == FRAME_INLINE && chain->outer->kind == FRAME_INLINE &&
	       chain->flags == chain->outer->flags;
}

/* What the frames that open for one call have in common. */
struct opening {
	struct call *call;
	struct frame *base;
	const struct chain *shared; /* the part of its chain that is open already */
	int indent;
	struct frame_records records;
};

static inline int open_frame(struct emitter *emitter, struct task_state *task, struct frame *frame,
			     const struct frame_records *records)
{
	task->shown = frame;
	return emitter->sink->open(emitter->sink, &task->task, frame,
				   emitter->sink->wants_records ? records : NULL);
}

static int open_chain(struct emitter *emitter, struct task_state *task, const struct chain *chain,
		      const struct opening *opening)
{
	const struct call *call = opening->call;
	struct added_frame *added;
	int err;

	err = chain->outer == opening->shared ? 0 :
						open_chain(emitter, task, chain->outer, opening);
	if (err)
		return err;
	added = pool_get(&emitter->frames, sizeof(*added));
	if (!added)
		return -ENOMEM;

	*added = (struct added_frame){
		.frame = { .parent = chain->kind == FRAME_MARKER ? NULL : task->shown,
			   .function = chain->function,
			   .called_at = chain->called_at,
			   .start_ns = call->frame.start_ns,
			   .cpu = call->frame.cpu,
			   .kind = chain->kind,
			   .flags = chain->flags },
		.below = task->shown,
		.chain = chain,
		.depth = call->depth,
		.moved = call->moved,
		.nr_levels = levels_above(opening->base, task->shown),
	};
	if (emitter->times.config->join_chains && chain->outer != opening->shared &&
	    can_join(chain) && ends_with_parent(added, call))
		added->frame.flags |= FRAME_JOINED;
	else if (chain->kind != FRAME_MARKER)
		added->nr_levels++;
	added->frame.indent = opening->indent + added->nr_levels - 1;
	return open_frame(emitter, task, &added->frame, &opening->records);
}

static const struct record *first_record(const struct call *call)
{
	while (call->callees && (call->callees->moved & MOVED_EARLY || !call_entry(call)))
		call = call->callees;
	return &call->records->record;
}

static bool is_leaf(const struct call *call)
{
	const struct record *entry = call_entry(call);

	if (!entry || !call->has_exit || call->emitted)
		return false;
	/* Text that has an entry and an exit with nothing between stays as it is. */
	return entry->event.type == EVENT_LEAF ||
	       (!call->filter.shows_content && (call->callees || !entry->event.line));
}

static void count_call(struct graph_stats *stats, const struct link *link)
{
	stats->nr_calls++;
	stats->nr_under_inlined += !!(link->flags & LINK_UNDER_INLINED);
	stats->nr_unresolved += !!(link->flags & LINK_UNRESOLVED);
	stats->nr_inferred += !!(link->flags & LINK_INFERRED);
}

/* @extra_indent is that of the frames which are printed around the call, but do not hold it. */
static int open_call(struct emitter *emitter, struct task_state *task, struct call *call,
		     int extra_indent, bool leaf)
{
	struct opening opening = { .call = call, .base = base_of(call->parent) };
	const struct link *link = call->link;
	struct frame *frame = &call->frame;
	int err;

	if (!opens_frames(call)) {
		frame->parent = task->shown;
		return 0;
	}
	err = close_until(emitter, task, opening.base, call);
	if (err)
		return err;

	opening.shared = task->shown == opening.base ? NULL : as_added(task->shown)->chain;
	if (call->records) {
		if (call->parent || call->filter.chain_shown)
			opening.indent = bare_indent(call) + extra_indent;
		opening.records.entry = call_entry(call);
		opening.records.first = first_record(call);
	}
	if (link->chain != opening.shared) {
		err = open_chain(emitter, task, link->chain, &opening);
		if (err)
			return err;
	}

	frame->parent = task->shown;
	if (call->records) {
		frame->indent = opening.indent + levels_above(opening.base, task->shown) -
				!call->filter.shown;
		opening.records.symbol = link->symbol;
		opening.records.leaf = leaf;
	}
	if (!call->filter.shown)
		return 0;
	frame->function = link->function;
	frame->called_at = link->called_at;
	frame->flags |= call->role.interrupt ? FRAME_INTERRUPT : 0;
	count_call(emitter->times.stats, link);
	return open_frame(emitter, task, frame, &opening.records);
}

static struct traced_call describe(const struct call *call)
{
	const struct link *link = call->link;
	bool is_direct = call->parent && !(link->flags & LINK_VIA_UNTRACED);

	return (struct traced_call){ .function = link->function,
				     .caller = is_direct ? call->parent->link->function : NULL,
				     .called_at = link->called_at,
				     .symbol = link->symbol,
				     .chain = link->chain,
				     .site = link->site,
				     .tail = link->flags & LINK_TAIL,
				     .interrupt = call->role.interrupt,
				     .shown = call->filter.shown,
				     .selected = call->filter.selected };
}

/* Frames hand their totals only to frames, so those of hidden calls are summed here. */
static int leave_call(struct emitter *emitter, struct task_state *task, struct call *call,
		      int64_t self_ns, bool leaf)
{
	struct traced_call traced = describe(call);
	struct call *parent = call->parent;

	traced.timed = call->has_duration;
	traced.at_limit = call->frame.flags & FRAME_AT_LIMIT;
	traced.total_ns = call->frame.total_ns + (traced.shown ? call->frame.self_ns : self_ns);
	traced.entry = call_entry(call);
	traced.exit = call_exit(call);
	traced.leaf = leaf;
	if (parent && !parent->filter.shown &&
	    !(emitter->times.config->irqs == IRQS_SEPARATE && call->role.in_interrupt &&
	      !parent->role.in_interrupt))
		parent->frame.total_ns += traced.total_ns;
	return emitter->sink->leave(emitter->sink, &task->task, &traced);
}

/* The traced frame that gets @call's self time: its own, or the nearest caller's that is shown. */
static struct frame *owner_of_time(const struct emitter *emitter, struct call *call)
{
	bool apart = emitter->times.config->irqs == IRQS_SEPARATE && call->role.in_interrupt;

	while (call && !call->filter.shown)
		call = call->parent;
	return call && (!apart || call->role.in_interrupt) ? &call->frame : NULL;
}

static int close_call(struct emitter *emitter, struct task_state *task, struct call *call,
		      bool leaf)
{
	struct frame *frame = &call->frame, *owner = owner_of_time(emitter, call);
	struct graph_stats *stats = emitter->times.stats;
	struct frame_records records;
	struct self_time self;
	int err = times_settle(&emitter->times, call, &self);

	if (!err)
		err = close_until(emitter, task, base_of(call), NULL);
	if (err)
		return err;
	if (owner) {
		owner->self_ns += self.ns;
		stats->total_ns += self.ns;
		stats->unpaid_ns += self.ns - self.signed_ns;
	}
	if (owner && self.signed_ns) {
		stats->nr_charged++;
		stats->nr_charged_outer += call->times.nr_callees;
	}
	if (emitter->sink->leave)
		err = leave_call(emitter, task, call, self.ns, leaf);
	if (err || !call->filter.shown)
		return err;

	frame->total_ns += frame->self_ns;
	if (!call->has_duration)
		frame->flags |= FRAME_NO_EXIT;
	stats->nr_unfinished += !call->has_exit;
	if (call->records)
		records = (struct frame_records){ .exit = call_exit(call),
						  .entry = call_entry(call),
						  .symbol = call->link->symbol,
						  .leaf = leaf };
	task->shown = frame->parent;
	return close_frame(emitter, task, frame, &records);
}

/* The next call to open frames, looked up once for all the comments before it. */
struct next_opener {
	const struct call *next;
	bool known;
};

/* Leaves exactly those frames open that hold a trace event's tracepoint. */
static int open_tracepoint(struct emitter *emitter, struct task_state *task, struct call *text,
			   int extra_indent)
{
	struct opening opening = { .call = text,
				   .base = base_of(text->parent),
				   .indent = bare_indent(text) + extra_indent,
				   .records.first = &text->records->record };
	int err = close_until(emitter, task, opening.base, text);

	if (err)
		return err;
	opening.shared = task->shown == opening.base ? NULL : as_added(task->shown)->chain;
	if (text->link->chain == opening.shared)
		return 0;
	return open_chain(emitter, task, text->link->chain, &opening);
}

/* Text without a link goes only into the frames that hold the calls on both sides of it. */
static int emit_text(struct emitter *emitter, struct task_state *task, struct call *text,
		     int extra_indent, struct next_opener *ahead)
{
	struct frame *base = base_of(text->parent);
	const struct event *event = &text->records->record.event;
	int err = 0;

	if (emitter->sink->tracepoint &&
	    (event->type == EVENT_TRACEPOINT || event->type == EVENT_COMMENT) && !text->off_target)
		err = emitter->sink->tracepoint(emitter->sink, &task->task, event);
	if (err || !text->filter.shown)
		return err;
	if (!ahead->known)
		*ahead = (struct next_opener){ text->parent ? next_to_open(text) : NULL, true };
	if (text->link)
		err = open_tracepoint(emitter, task, text, extra_indent);
	else
		err = close_until(emitter, task, base, ahead->next);
	if (err)
		return err;
	return emitter->sink->text(emitter->sink, &task->task, &text->records->record,
				   bare_indent(text) + extra_indent +
					   levels_above(base, task->shown));
}

static int emit_call(struct emitter *emitter, struct task_state *task, struct call *call,
		     int extra_indent)
{
	bool leaf = call->records && is_leaf(call);
	int err = 0;

	if (!call->emitted && emitter->sink->enter) {
		struct traced_call traced = describe(call);

		err = emitter->sink->enter(emitter->sink, &task->task, &traced);
	}
	if (!err && !call->emitted)
		err = open_call(emitter, task, call, extra_indent, leaf);
	call->emitted = true;
	if (!err && call->callees)
		err = emit_calls(emitter, task, &call->callees);
	if (err)
		return err;
	if (call->closed)
		return close_call(emitter, task, call, leaf);
	/* What the next callee will share is not known, and a sink should not have to wait. */
	return call->callees ? 0 : close_until(emitter, task, base_of(call), NULL);
}

int emit_calls(struct emitter *emitter, struct task_state *task, struct call **list)
{
	struct next_opener ahead = {};
	int last_levels = 0;

	for (struct call *call = *list; call; call = *list) {
		int extra_indent = call->moved & MOVED_LATE ? last_levels : 0;
		int err = call->is_text ? emit_text(emitter, task, call, extra_indent, &ahead) :
					  emit_call(emitter, task, call, extra_indent);

		if (err || !call->closed)
			return err;
		if (call == ahead.next)
			ahead = (struct next_opener){};
		if (call->records && !(call->moved & MOVED_LATE))
			last_levels = levels_above(base_of(call->parent), task->shown);
		if (closes_its_chain(call))
			err = close_until(emitter, task, base_of(call->parent), NULL);

		*list = call->next;
		call_free_records(call, &emitter->records);
		pool_put(&emitter->calls, call);
		if (err)
			return err;
	}
	return 0;
}
