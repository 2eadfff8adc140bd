// SPDX-License-Identifier: GPL-2.0-only
#include "capture/target/cgroup.h"

#include <fcntl.h>
#include <fts.h>
#include <limits.h>
#include <linux/magic.h>
#include <mntent.h>
#include <sys/inotify.h>
#include <sys/vfs.h>

#include "capture/target/tasks.h"
#include "util/io/file.h"
#include "util/log.h"

struct cgroup {
	char path[PATH_MAX];
	const char *list_name; /* of the file that lists a cgroup's threads */
	int directory, inotify;
};

DEFINE_RELEASE(cgroup_release, struct cgroup *, cgroup_close)

/* NULL if @path is not in a cgroup file system. */
static const char *find_list_name(const char *path)
{
	struct statfs status;

	if (statfs(path, &status))
		return NULL;
	if (status.f_type == CGROUP2_SUPER_MAGIC)
		return "cgroup.threads";
	return status.f_type == CGROUP_SUPER_MAGIC ? "tasks" : NULL;
}

static int find_under_mount(struct cgroup *cgroup, const char *name)
{
	FILE *mounts = setmntent("/proc/self/mounts", "re");
	const struct mntent *mount;
	bool is_mounted = false;

	if (!mounts)
		return log_errno("cannot read /proc/self/mounts");
	while (!cgroup->list_name && (mount = getmntent(mounts))) {
		if (strcmp(mount->mnt_type, "cgroup2") != 0)
			continue;
		is_mounted = true;
		snprintf(cgroup->path, sizeof(cgroup->path), "%s/%s", mount->mnt_dir, name);
		cgroup->list_name = find_list_name(cgroup->path);
	}
	endmntent(mounts);
	if (cgroup->list_name)
		return 0;
	if (access("/proc/self/cgroup", F_OK))
		return log_fail(-ENOTSUP, "--cgroup: the kernel has no cgroups\n"
					  "build it with CONFIG_CGROUPS, or name tasks with -p");
	return log_fail(-ENOENT, "--cgroup: %s is no cgroup\n%s", name,
			is_mounted ?
				"give its directory, or its path as /proc/PID/cgroup shows it" :
				"first run: mount -t cgroup2 none /sys/fs/cgroup");
}

int cgroup_open(const char *name, struct cgroup **ret)
{
	struct cgroup *cgroup __cleanup(cgroup_release) = malloc(sizeof(*cgroup));
	int err;

	if (!cgroup)
		return -ENOMEM;
	*cgroup = (struct cgroup){ .list_name = find_list_name(name), -1, -1 };
	snprintf(cgroup->path, sizeof(cgroup->path), "%s", name);
	err = cgroup->list_name ? 0 : find_under_mount(cgroup, name);
	if (err)
		return err;
	cgroup->directory = open(cgroup->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (cgroup->directory < 0)
		return log_errno("--cgroup: cannot open %s", cgroup->path);
	/* Without it, a task that enters is only found later. */
	cgroup->inotify = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
	*ret = take(cgroup);
	return 0;
}

void cgroup_close(struct cgroup *cgroup)
{
	if (!cgroup)
		return;
	fd_release(&cgroup->directory);
	fd_release(&cgroup->inotify);
	free(cgroup);
}

int cgroup_directory_fd(const struct cgroup *cgroup)
{
	return cgroup->directory;
}

int cgroup_event_fd(const struct cgroup *cgroup)
{
	return cgroup->inotify;
}

static int add_listed(const struct cgroup *cgroup, const char *directory, struct idset *tids)
{
	char *list __cleanup(memory_release) = NULL;
	char path[PATH_MAX];
	ssize_t len;

	/* The watch comes first, so that no task enters unnoticed. */
	inotify_add_watch(cgroup->inotify, directory, IN_MODIFY | IN_CREATE);
	snprintf(path, sizeof(path), "%s/%s", directory, cgroup->list_name);
	len = file_read_all(path, &list);
	if (len == -ENOENT || len == -ENODEV)
		return 0;
	if (len < 0)
		return log_fail(len, "cannot read %s: %s", path, strerror(-len));
	return tasks_add_lines(tids, list);
}

int cgroup_add_tasks(struct cgroup *cgroup, struct idset *tids)
{
	char *const roots[] = { cgroup->path, NULL };
	FTS *walk = fts_open(roots, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR | FTS_NOSTAT, NULL);
	const FTSENT *entry;
	char events[4096];
	int err = 0;

	if (!walk)
		return log_errno("cannot read %s", cgroup->path);
	while (read(cgroup->inotify, events, sizeof(events)) > 0)
		continue;
	while (!err && (entry = fts_read(walk))) {
		if (entry->fts_info == FTS_D)
			err = add_listed(cgroup, entry->fts_path, tids);
	}
	fts_close(walk);
	return err;
}

bool cgroup_is_removed(const struct cgroup *cgroup)
{
	return access(cgroup->path, F_OK) && errno == ENOENT;
}
