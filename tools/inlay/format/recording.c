// SPDX-License-Identifier: GPL-2.0-only
#include "format/recording.h"

#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>

#include "trace/cpu_stats.h"
#include "trace/limits.h"
#include "util/containers/intern.h"
#include "util/io/file.h"
#include "util/log.h"

int recording_new(int fd, struct trace_info *info, struct recording **ret)
{
	struct recording *recording __cleanup(memory_release) = calloc(1, sizeof(*recording));
	struct stat status;

	if (!recording)
		return -ENOMEM;
	recording->fd = fstat(fd, &status) ? -1 : fcntl(fd, F_DUPFD_CLOEXEC, 0);
	if (recording->fd < 0)
		return log_errno("cannot read %s", info->name);
	recording->size = status.st_size;
	recording->info = info;
	recording->has_time = true;
	*ret = take(recording);
	return 0;
}

void recording_free(struct recording *recording)
{
	free(recording->lanes);
	map_clear(&recording->lanes_by_cpu);
	map_clear(&recording->listed_tasks);
	arena_clear(&recording->arena);
	kallsyms_clear(&recording->names);
	record_formats_clear(&recording->formats);
	close(recording->fd);
	free(recording);
}

static bool within_file(const struct recording *recording, uint64_t len, uint64_t offset)
{
	return offset <= recording->size && len <= recording->size - offset;
}

int recording_read(const struct recording *recording, void *data, size_t len, uint64_t offset)
{
	int err;

	if (!within_file(recording, len, offset))
		return -ENODATA;
	err = file_read_at(recording->fd, data, len, offset);
	if (!err || err == -ENODATA)
		return err;
	return log_fail(-EIO, "cannot read %s at offset %" PRIu64 ": %s", recording->info->name,
			offset, strerror(-err));
}

int recording_load(const struct recording *recording, uint64_t len, uint64_t offset, char **ret)
{
	char *data __cleanup(memory_release) = NULL;
	int err;

	if (!within_file(recording, len, offset))
		return -ENODATA;
	data = len < SIZE_MAX ? malloc(len + 1) : NULL;
	if (!data)
		return -ENOMEM;
	err = recording_read(recording, data, len, offset);
	if (err)
		return err;
	data[len] = '\0';
	*ret = take(data);
	return 0;
}

int recording_invalid(const struct recording *recording, uint64_t offset, const char *cause)
{
	return log_fail(-EINVAL,
			"%s: at offset %" PRIu64 ": %s\n"
			"the file is damaged: copy it again, or record anew",
			recording->info->name, offset, cause);
}

int recording_cut_early(const struct recording *recording)
{
	return log_fail(-ENODATA,
			"%s: cut short at offset %" PRIu64 ", before its first record\n"
			"copy it again, or record anew",
			recording->info->name, recording->size);
}

int recording_damaged(struct recording *recording, uint64_t offset, const char *cause)
{
	if (recording->strict)
		return recording_invalid(recording, offset, cause);
	if (!recording->damage_reported)
		log_warning("%s: damaged at offset %" PRIu64 ": %s\n"
			    "what cannot be read counts as lost",
			    recording->info->name, offset, cause);
	recording->damage_reported = true;
	return 0;
}

int recording_set_page_size(struct recording *recording, uint64_t page_size, uint64_t offset)
{
	if (page_size < MIN_SUBBUF_SIZE || page_size > MAX_SUBBUF_SIZE ||
	    page_size & (page_size - 1))
		return recording_invalid(recording, offset, "an impossible page size");
	recording->layout.page_size = page_size;
	return 0;
}

int recording_set_header_page(struct recording *recording, const char *text, uint64_t offset)
{
	if (!record_parse_header_page(text, &recording->layout))
		return recording_invalid(recording, offset, "an unusable header_page");
	return 0;
}

int recording_add_format(struct recording *recording, const char *system, const char *text,
			 size_t len, uint64_t offset)
{
	int err = record_formats_add(&recording->formats, system, text, len);

	if (err != -EINVAL)
		return err;
	/* Calls can be read without the other events. */
	if (strcmp(system, "ftrace") != 0)
		return recording_damaged(recording, offset, "an unusable event format");
	return recording_invalid(recording, offset, "an unusable record format");
}

int recording_count_cpus(struct recording *recording, uint64_t nr_cpus, uint64_t offset)
{
	if (nr_cpus > MAX_CPUS)
		return log_fail(-E2BIG,
				"%s: at offset %" PRIu64 ": %" PRIu64
				" CPUs are past the limit of %d",
				recording->info->name, offset, nr_cpus, MAX_CPUS);
	recording->info->nr_cpus = max(recording->info->nr_cpus, (unsigned int)nr_cpus);
	return 0;
}

void recording_set_clock(struct recording *recording, const char *name)
{
	static const char *const counters[] = { "counter", "uptime", "x86-tsc", "ppc-tb" };

	for (size_t i = 0; i < ARRAY_SIZE(counters); i++) {
		if (strcmp(name, counters[i]) == 0)
			recording->has_time = recording->clock_multiplier;
	}
}

int recording_list_task(struct recording *recording, int32_t pid, int32_t tgid, const char *comm)
{
	struct listed_task *task;

	if (pid <= 0 || map_get(&recording->listed_tasks, 0, pid))
		return 0;
	task = arena_alloc(&recording->arena, sizeof(*task));
	if (!task)
		return -ENOMEM;
	task->comm = intern_bytes(comm, strnlen(comm, TASK_COMM_SIZE - 1));
	task->tgid = tgid > 0 && tgid < MAX_LIVE_TASKS ? tgid : 0;
	return task->comm ? map_put(&recording->listed_tasks, 0, pid, task) : -ENOMEM;
}

struct cpu_stats cpu_stats_parse(const char *text)
{
	return (struct cpu_stats){
		.known = strstr(text, "read events:"),
		.kept = cpu_stats_get(text, "entries") + cpu_stats_get(text, "read events"),
		.overwritten = cpu_stats_get(text, "overrun"),
		.dropped = cpu_stats_get(text, "commit overrun") +
			   cpu_stats_get(text, "dropped events"),
	};
}
