// SPDX-License-Identifier: GPL-2.0-only
#include "support/synth_load.h"

#include "support/tap.h"
#include "util/containers/idset.h"

#define FIRST_PID 100
#define CALLS_PER_FLUSH_AND_CPU 2000

struct load_task {
	int32_t pid;
	const char *comm;
	int depth; /* of its next call */
	unsigned int funcs[SYNTH_MAX_DEPTH];
	uint64_t starts[SYNTH_MAX_DEPTH];
	uint64_t nr_calls;
};

struct load_state {
	struct synth *synth;
	struct synth_load *load;
	uint64_t random;
	struct load_task *tasks; /* the first are on the CPUs of their numbers; the rest sleep */
	unsigned int nr_tasks;
	unsigned int *to_lose; /* by CPU */
	struct idset live_pids;
	uint64_t nr_born, nr_calls;
};

static unsigned int below(struct load_state *state, unsigned int limit)
{
	return next_random(&state->random) % limit;
}

static struct load_task new_task(struct load_state *state)
{
	static const char *const names[] = { "alpha", "beta", "fifteen-letters" };
	unsigned int nr_pids = state->load->nr_pids;
	int32_t pid;

	do {
		pid = FIRST_PID +
		      (nr_pids ? state->nr_born % (nr_pids + state->nr_tasks) : state->nr_born);
		state->nr_born++;
	} while (idset_has(&state->live_pids, pid));
	if (idset_add(&state->live_pids, pid))
		abort();
	return (struct load_task){ pid, names[below(state, ARRAY_SIZE(names))] };
}

static bool is_lost(struct load_state *state)
{
	unsigned int *to_lose = &state->to_lose[state->synth->cpu];

	if (!*to_lose) {
		state->load->nr_records++;
		return false;
	}
	--*to_lose;
	state->load->nr_lost++;
	synth_lose(state->synth, STREAM_GRAPH, SYNTH_COUNTED, 1);
	state->synth->now += state->synth->tick;
	return true;
}

/* A function calls only two others, so that a false parent shows, and stacks repeat. */
static void enter(struct load_state *state, struct load_task *task)
{
	struct synth *synth = state->synth;
	int depth = task->depth++;
	unsigned int parent = depth ? task->funcs[depth - 1] : SYNTH_NR_FUNCS - 1;
	unsigned int which = below(state, 2), func = (parent * 2 + which + 2) % SYNTH_NR_FUNCS;
	uint64_t retaddr = synth_addr(synth, parent, 0x20 + which * 0x10);

	task->funcs[depth] = func;
	task->nr_calls++;
	state->nr_calls++;
	if (synth->kernel.function_stream)
		synth_function(synth, synth_addr(synth, func, 4), retaddr);
	task->starts[depth] = synth->now;
	if (is_lost(state))
		return;
	if (state->load->observe)
		state->load->observe(&(struct synth_call){ synth->now, synth->cpu, task->pid,
							   task->comm, depth, task->funcs,
							   retaddr },
				     state->load->context);
	synth_entry(synth, depth, synth_addr(synth, func, 4), retaddr);
}

static void leave(struct load_state *state, struct load_task *task)
{
	struct synth *synth = state->synth;
	int depth = --task->depth;
	uint64_t duration = synth->now - task->starts[depth];

	if (is_lost(state))
		return;
	state->load->total_ns += duration;
	synth_exit(synth, depth, synth_addr(synth, task->funcs[depth], 4), duration, 0);
}

static void switch_tasks(struct load_state *state, struct load_task *task)
{
	unsigned int nr_cpus = state->synth->kernel.nr_cpus;
	struct load_task *sleeper =
		&state->tasks[nr_cpus + below(state, state->nr_tasks - nr_cpus)];
	struct load_task next = *sleeper;

	synth_switch(state->synth, task->comm, SYNTH_STATE_SLEEPING, next.pid, next.comm);
	*sleeper = *task;
	*task = next;
}

static void replace_task(struct load_state *state, struct load_task *task)
{
	struct load_task child = new_task(state);

	synth_new_task(state->synth, child.pid, child.comm, false);
	synth_switch(state->synth, task->comm, SYNTH_STATE_DEAD, child.pid, child.comm);
	idset_remove(&state->live_pids, task->pid);
	state->load->nr_ended++;
	*task = child;
}

static void step(struct load_state *state, struct load_task *task)
{
	const struct synth_load *load = state->load;
	bool spent = load->lifetime && task->nr_calls >= load->lifetime;
	unsigned int *to_lose = &state->to_lose[state->synth->cpu];

	if (load->loss_interval && !below(state, 2 * load->loss_interval))
		*to_lose = 1 + below(state, 20);
	if (spent && !task->depth && !*to_lose)
		replace_task(state, task);
	else if (!*to_lose && !below(state, 100))
		switch_tasks(state, task);
	else if (task->depth && (spent || task->depth == SYNTH_MAX_DEPTH || below(state, 2)))
		leave(state, task);
	else
		enter(state, task);
}

static struct load_task *run_on(struct load_state *state, unsigned int cpu)
{
	state->synth->cpu = cpu;
	state->synth->pid = state->tasks[cpu].pid;
	return &state->tasks[cpu];
}

static void start_tasks(struct load_state *state)
{
	struct synth *synth = state->synth;

	for (unsigned int i = 0; i < state->nr_tasks; i++) {
		state->tasks[i] = new_task(state);
		synth_new_task(synth, state->tasks[i].pid, state->tasks[i].comm, false);
	}
}

/* Each task returns from all its calls, and each CPU records something after its last loss. */
static void wind_down(struct load_state *state)
{
	for (unsigned int i = 0; i < state->nr_tasks; i++) {
		struct load_task *task = &state->tasks[i];
		unsigned int cpu = i % state->synth->kernel.nr_cpus;
		const char *comm = run_on(state, cpu)->comm;

		state->to_lose[cpu] = 0;
		synth_switch(state->synth, comm, SYNTH_STATE_SLEEPING, task->pid, task->comm);
		while (task->depth)
			leave(state, task);
		state->tasks[cpu] = *task;
	}
}

void synth_run(struct synth *synth, struct synth_load *load)
{
	unsigned int nr_cpus = synth->kernel.nr_cpus;
	struct load_state state = { synth, load, load->seed, .nr_tasks = 2 * nr_cpus + 1 };
	uint64_t flushed = 0;

	state.tasks = must(calloc(state.nr_tasks, sizeof(*state.tasks)));
	state.to_lose = must(calloc(nr_cpus, sizeof(*state.to_lose)));
	start_tasks(&state);
	while (state.nr_calls < load->nr_calls) {
		struct load_task *task = run_on(&state, below(&state, nr_cpus));

		for (unsigned int burst = below(&state, 16); burst; burst--)
			step(&state, task);
		/* Too long a pause for an event's own field. */
		if (!below(&state, 500))
			synth->now += 1ULL << 28;
		if (state.nr_calls - flushed > CALLS_PER_FLUSH_AND_CPU * nr_cpus) {
			synth_flush(synth);
			flushed = state.nr_calls;
		}
	}
	wind_down(&state);
	idset_clear(&state.live_pids);
	free(state.to_lose);
	free(state.tasks);
}
