/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The paths through one call. Those that meet with much the same state go on as one, so they form a
 * graph, which is read backwards from the states at the function's exit.
 */
#ifndef INLAY_INFER_PATHS_WALKER_H
#define INLAY_INFER_PATHS_WALKER_H

#include "infer/paths/script.h"
#include "infer/paths/state.h"

/* What a path is charged for a branch that nothing explains, and for something that is rare. */
#define COST_GUESS 1
#define COST_RARE 100

/* One search, for one result of one call. */
struct path_search {
	struct symbols *symbols;
	struct program *program;
	struct step_store *store;
	struct machine machine;
	/* explore(), for the calls on a path, which it leads to in turn. */
	void (*explore)(struct path_search *search, struct activation *activation,
			const struct path_state *entry, uint64_t limit);
	struct map scripts; /* by call, and whether it is lenient */
	struct map activations; /* lists of them, by script and cue */
	struct map nodes; /* lists of them, by activation, and by step and cue */
	struct map too_large; /* untraced routines that it is no use to enter */
	uint64_t work; /* steps taken and states compared */
	bool follows_callees; /* the traced ones; untraced ones are always tried */
	int err; /* the first; it ends the search */
};

/* Where paths meet, or a branch leads. */
struct path_node {
	const struct path_step *step;
	const struct cue *cue; /* the next that is due */
	struct path_state *state;
	struct path_edge *edges; /* that lead here */
	unsigned int cost; /* the lowest of theirs */
	struct path_node *next_exit;

	/* Private. */
	struct path_node *next_alike, *next_pending;
	bool is_pending;
};

struct path_edge {
	struct path_edge *next;
	struct path_node *from;
	unsigned int cost; /* from the function's entry */
	/* If it ends in a fork that could have gone another way with other input: */
	const struct path_step *fork;
	const struct path_state *before;
	bool holds; /* the fork's condition */
	bool is_guess; /* nothing that is known decides it */
};

/* One run of a function, from one state. */
struct activation {
	struct routine *routine;
	const struct script
		*script; /* of the nearest traced call; NULL if the trace does not count */
	const struct cue *first_cue;
	/* Of an untraced function: the call to which it returns. NULL if that is the traced one's. */
	const struct path_step *called_by;
	const struct object *called_in;
	unsigned int frame;
	unsigned int untraced_depth; /* 0 for the traced function itself */

	struct path_state *entry; /* NULL until it is explored */
	struct path_node *exits;
	enum path_gap gap; /* why there may be more */

	/* Private. */
	struct steps *steps;
	struct path_node *pending;
	struct activation *next_alike;
	struct maker *makers;
	int32_t watched; /* without a script: the location that decides explore_other_way() */
	bool has_avoided;
};

/* A step, and through @outer the calls under which it ran. */
struct path_trail {
	const struct path_trail *outer;
	const struct activation *activation;
	const struct path_step *step; /* NULL if only the function is known */
};

/* A fork after which a constant is sure to be the result. */
struct decision {
	struct path_trail fork;
	const struct path_step *comparison; /* that the fork goes by; NULL if it is not known */
	const struct path_step *constant;
	const struct path_step *other_way; /* NULL unless the fork is a branch */
	bool constant_waits; /* in memory, or for the end of a loop */
};

/* Where one path has got to. */
struct walker {
	struct path_search *search;
	struct activation *activation;
	struct path_node *from;
	const struct cue *cue;
	unsigned int cost;
	struct path_state state;
};

/* @size zeroed bytes that last as long as the search. NULL if out of memory, which ends it. */
void *search_alloc(struct path_search *search, size_t size);
/* Notes @err, unless it is 0. Returns whether the search is still without an error. */
bool search_check(struct path_search *search, int err);
void path_search_clear(struct path_search *search);

void walker_copy(struct walker *to, const struct walker *from);
/* Ends the walk at a node for @step, which may be NULL. */
void walker_arrive(struct walker *walker, const struct path_step *step);
/* The same, by the fork that @way names. */
void walker_arrive_by(struct walker *walker, const struct path_step *step, struct path_edge way);

#endif
