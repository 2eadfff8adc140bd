// SPDX-License-Identifier: GPL-2.0-only
#include "session/catch/hook.h"

#include <errno.h>
#include <paths.h>

#include "capture/target/workload.h"
#include "output/catch/words.h"
#include "util/log.h"

static int set_text(const char *name, const char *value)
{
	return setenv(name, value ?: "", 1);
}

static int set_number(const char *name, uint64_t value)
{
	struct writer text __cleanup(writer_clear) = {};

	writer_uint(&text, value);
	return !writer_string(&text) || set_text(name, text.data);
}

static int set_culprit(const struct explained_spike *spike)
{
	const struct wait_agent *agent = explanation_culprit(spike).agent;
	const char *own_interrupt = spike->chain_length ? spike->chain[0]->interrupt.name : NULL;

	if (agent && agent->task)
		return set_text("INLAY_CULPRIT", agent->task->comm) ||
		       set_number("INLAY_CULPRIT_PID", agent->task->pid);
	return set_text("INLAY_CULPRIT", agent ? agent->interrupt.name : own_interrupt) ||
	       set_text("INLAY_CULPRIT_PID", NULL);
}

static int set_facts(const struct explained_spike *spike)
{
	enum part_state state = spike->chain_length ? spike->chain[0]->state : PART_UNKNOWN;
	struct writer conclusion __cleanup(writer_clear) = {};

	write_conclusion(&conclusion, spike, " ");
	if (!writer_string(&conclusion) || set_text("INLAY_CONCLUSION", conclusion.data) ||
	    set_text("INLAY_FUNCTION", spike->function) ||
	    set_text("INLAY_COMM", spike->task->comm) ||
	    set_number("INLAY_PID", spike->task->pid) || set_number("INLAY_CPU", spike->cpu) ||
	    set_number("INLAY_START_NS", spike->start_ns) ||
	    set_number("INLAY_DURATION_NS", spike->duration_ns) ||
	    set_text("INLAY_OUTCOME", call_outcome_name(spike->outcome)) ||
	    set_text("INLAY_STATE", part_state_name(state)) || set_culprit(spike))
		return -ENOMEM;
	return 0;
}

int hook_run(const char *command, const struct explained_spike *explanation)
{
	char name[] = "sh", option[] = "-c", *argv[] = { name, option, (char *)command, NULL };
	struct workload *shell __cleanup(workload_release) = NULL;
	struct rusage usage;
	int status = set_facts(explanation);

	if (!status)
		status = workload_spawn(_PATH_BSHELL, argv, false, &shell);
	if (!status)
		status = workload_run(shell, NULL);
	if (!status)
		status = workload_wait(shell, &usage);
	if (status > 0)
		log_warning("the command of --exec exited with status %d", status);
	return status == -ENOMEM ? status : 0;
}
