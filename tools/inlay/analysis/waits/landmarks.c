// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/waits/landmarks.h"

#include <fnmatch.h>
#include <string.h>

static const struct {
	const char *pattern;
	unsigned int marks;
} landmarks[] = {
	{ "__schedule", MARK_SCHEDULER },
	{ "try_to_wake_up", MARK_SCHEDULER },
	{ "schedule", MARK_SLEEP },
	{ "__schedule_loop", MARK_SLEEP },
	{ "schedule_*timeout*", MARK_SLEEP },
	{ "schedule_preempt_disabled", MARK_SLEEP },
	{ "io_schedule*", MARK_SLEEP },
	{ "preempt_schedule*", MARK_SLEEP },
	{ "*cond_resched*", MARK_SLEEP },
	{ "__handle_irq_event_percpu", MARK_DISPATCHER },
	{ "handle_softirqs", MARK_DISPATCHER },
	{ "__do_softirq", MARK_DISPATCHER },
	{ "_raw_*lock*", MARK_HELPER },
	{ "*wake_up*", MARK_HELPER },
	{ "*wait_for_completion*", MARK_HELPER },

	/* An rwsem is spun on before lock:contention_begin, and before Linux 5.19 all locks are. */
	{ "*queued_*_lock_slowpath", MARK_SPIN },
	{ "*_optimistic_spin", MARK_SPIN },
	{ "*_spin_on_owner", MARK_SPIN },
	{ "osq_lock", MARK_SPIN },
	{ "rwsem_down_*", MARK_SPIN | MARK_RWSEM },

	{ "__mutex_lock*", MARK_MUTEX },
	{ "__ww_mutex_lock*", MARK_MUTEX },
	{ "mutex_unlock", MARK_RELEASE(MARK_MUTEX) },
	{ "__mutex_unlock*", MARK_RELEASE(MARK_MUTEX) },
	{ "up_read", MARK_RELEASE(MARK_RWSEM) },
	{ "up_write", MARK_RELEASE(MARK_RWSEM) },
	{ "rwsem_wake", MARK_RELEASE(MARK_RWSEM) },
	{ "rwsem_downgrade_wake", MARK_RELEASE(MARK_RWSEM) },
	{ "percpu_rwsem_wait", MARK_PERCPU_RWSEM },
	{ "percpu_up_write", MARK_RELEASE(MARK_PERCPU_RWSEM) },
	{ "*rt_mutex_slowlock*", MARK_RT_MUTEX },
	{ "futex_lock_pi", MARK_RT_MUTEX },
	{ "rt_mutex_*unlock", MARK_RELEASE(MARK_RT_MUTEX) },
	{ "futex_unlock_pi", MARK_RELEASE(MARK_RT_MUTEX) },
	{ "__lock_sock", MARK_SOCKET_LOCK },
	{ "release_sock", MARK_RELEASE(MARK_SOCKET_LOCK) },
};

unsigned int landmarks_of(const struct function *function)
{
	unsigned int marks = 0;

	for (size_t i = 0; i < ARRAY_SIZE(landmarks); i++) {
		if (!fnmatch(landmarks[i].pattern, function->source_name, 0))
			marks |= landmarks[i].marks;
	}
	return marks;
}

bool frame_is_plumbing(const struct stack_frame *frame)
{
	static const char *const directories[] = {
		"arch/",	 "include/",	    "lib/",	     "kernel/entry/",
		"kernel/sched/", "kernel/locking/", "kernel/trace/",
	};
	const unsigned int without_file = MARK_SLEEP | MARK_SPIN | MARK_HELPER | MARK_LOCK_WAITS;
	const char *file = frame->position.file;

	if (landmarks_of(frame->function) & (file ? MARK_SLEEP : without_file))
		return true;
	for (size_t i = 0; file && i < ARRAY_SIZE(directories); i++) {
		if (!strncmp(file, directories[i], strlen(directories[i])))
			return true;
	}
	return false;
}
