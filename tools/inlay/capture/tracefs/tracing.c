// SPDX-License-Identifier: GPL-2.0-only
#include "capture/tracefs/tracing.h"

#include <linux/mount.h>
#include <stdarg.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <tracefs.h>

#include "util/io/file.h"
#include "util/log.h"

/* The kernel takes less than a page in one write. */
#define MAX_LINE 4096

struct tracing {
	struct tracing_path directory;
	int private_mount;
	/* The first failure that tracing_check() has yet to report. */
	int err;
	struct tracing_path failed_path;
};

struct tracing_path tracing_path(const char *format, ...)
{
	struct tracing_path path;
	va_list args;

	va_start(args, format);
	vsnprintf(path.text, sizeof(path.text), format, args);
	va_end(args);
	return path;
}

const char *tracing_directory(struct tracing *tracing)
{
	return tracing->directory.text;
}

bool tracing_is_private(struct tracing *tracing)
{
	return tracing->private_mount >= 0;
}

struct tracing_path tracing_full_path(struct tracing *tracing, const char *path)
{
	return tracing_path("%s/%s", tracing_directory(tracing), path);
}

int tracing_open_at(const char *directory, struct tracing **ret)
{
	struct tracing *tracing = malloc(sizeof(*tracing));

	if (!tracing)
		return -ENOMEM;
	*tracing = (struct tracing){ tracing_path("%s", directory), .private_mount = -1 };
	*ret = tracing;
	return 0;
}

void tracing_close(struct tracing *tracing)
{
	fd_release(&tracing->private_mount);
	free(tracing);
}

int tracing_fail(struct tracing *tracing, const char *action, const char *path, int err)
{
	return log_fail(err, "cannot %s %s: %s", action, tracing_full_path(tracing, path).text,
			strerror(-err));
}

int tracing_note(struct tracing *tracing, const char *path, int err)
{
	if (err && err != -ENOENT && !tracing->err) {
		tracing->err = err;
		tracing->failed_path = tracing_path("%s", path);
	}
	return err;
}

void tracing_forgive(struct tracing *tracing)
{
	tracing->err = 0;
}

int tracing_check(struct tracing *tracing)
{
	int err = tracing->err;

	tracing_forgive(tracing);
	return err ? tracing_fail(tracing, "read", tracing->failed_path.text, err) : 0;
}

static int refuse_unprivileged(void)
{
	return log_fail(-EACCES, "live tracing needs root, and this user may not write to tracefs\n"
				 "run it with sudo; a saved trace can be read without privileges");
}

/* A mount that is attached nowhere ends with its last fd, so nothing has to undo it. */
static int open_private_mount(struct tracing **ret)
{
	int context __cleanup(fd_release) = syscall(SYS_fsopen, "tracefs", FSOPEN_CLOEXEC);
	int fd = -1, err;

	if (context < 0 && errno == ENODEV)
		return log_fail(-ENODEV, "this kernel has no tracefs\n"
					 "boot one that was built with CONFIG_FTRACE=y");
	if (context >= 0 && !syscall(SYS_fsconfig, context, FSCONFIG_CMD_CREATE, NULL, NULL, 0))
		fd = syscall(SYS_fsmount, context, FSMOUNT_CLOEXEC, 0);
	if (fd < 0 && geteuid())
		return refuse_unprivileged();
	if (fd < 0)
		return log_fail(-errno,
				"tracefs is not mounted, and cannot be: %s\n"
				"as root outside any container, run: "
				"mount -t tracefs nodev /sys/kernel/tracing",
				strerror(errno));

	err = tracing_open_at(tracing_path("/proc/self/fd/%d", fd).text, ret);
	if (err)
		close(fd);
	else
		(*ret)->private_mount = fd;
	return err;
}

const char *tracing_lockdown_problem(void)
{
	char *modes __cleanup(memory_release) = NULL;

	if (file_read_all("/sys/kernel/security/lockdown", &modes) <= 0 ||
	    !strstr(modes, "[confidentiality]"))
		return NULL;
	return "the kernel is locked down, which closes tracefs\n"
	       "boot with lockdown=integrity, or without lockdown";
}

static int check_access(struct tracing *tracing)
{
	int fd __cleanup(fd_release) = tracing_open_file(tracing, "tracing_on", O_WRONLY);

	if (fd >= 0)
		return 0;
	if (fd != -EACCES && fd != -EPERM && fd != -EROFS && fd != -ENOENT)
		return tracing_fail(tracing, "open", "tracing_on", fd);
	if (geteuid())
		return refuse_unprivileged();
	return log_fail(fd,
			"cannot write to %s: %s\n"
			"inlay needs tracefs mounted read-write, outside any container, and a "
			"kernel without lockdown=confidentiality",
			tracing_directory(tracing), strerror(-fd));
}

int tracing_open(struct tracing **ret)
{
	struct tracing *tracing __cleanup(tracing_release) = NULL;
	/* libtracefs allocates this, and does not say that it may be freed. */
	static const char *directory;
	const char *lockdown = tracing_lockdown_problem();
	int err;

	if (lockdown)
		return log_fail(-EPERM, "%s", lockdown);
	if (tracefs_tracing_dir_is_mounted(false, &directory) <= 0 || !directory)
		err = open_private_mount(&tracing);
	else if (geteuid() && access(directory, X_OK))
		return refuse_unprivileged();
	else
		err = tracing_open_at(directory, &tracing);
	if (err)
		return err;

	err = check_access(tracing);
	if (!err)
		*ret = take(tracing);
	return err;
}

bool tracing_has(struct tracing *tracing, const char *path)
{
	struct stat status;

	return !tracing_note(tracing, path,
			     stat(tracing_full_path(tracing, path).text, &status) ? -errno : 0);
}

void tracing_find(struct tracing *tracing, const char *pattern, glob_t *found)
{
	size_t prefix = strlen(tracing_directory(tracing)) + 1;
	int result = glob(tracing_full_path(tracing, pattern).text, GLOB_ERR, NULL, found);

	if (result && result != GLOB_NOMATCH)
		tracing_note(tracing, pattern, result == GLOB_NOSPACE ? -ENOMEM : -errno);
	for (size_t i = 0; i < found->gl_pathc; i++) {
		char *path = found->gl_pathv[i];

		memmove(path, path + prefix, strlen(path + prefix) + 1);
	}
}

/* libtracefs would allocate, and a run must be undone without memory too. */
int tracing_open_file(struct tracing *tracing, const char *path, int flags)
{
	int fd = open(tracing_full_path(tracing, path).text, flags | O_CLOEXEC);

	return fd < 0 ? -errno : fd;
}

/* libtracefs reads an empty file as a failure, and most of these files may be empty. */
int tracing_read(struct tracing *tracing, const char *path, char **ret)
{
	ssize_t len = file_read_all(tracing_full_path(tracing, path).text, ret);

	return len < 0 ? len : 0;
}

char *tracing_text(struct tracing *tracing, const char *path)
{
	char *text;

	return tracing_note(tracing, path, tracing_read(tracing, path, &text)) ? NULL : text;
}

bool tracing_lists(struct tracing *tracing, const char *path, const char *word)
{
	char *text __cleanup(memory_release) = tracing_text(tracing, path);

	return text && list_has_item(text, " \n", word);
}

bool list_has_item(const char *list, const char *separators, const char *item)
{
	size_t len = strlen(item);

	for (const char *at = list; len && (at = strstr(at, item)); at++) {
		if ((at == list || strchr(separators, at[-1])) && strchr(separators, at[len]))
			return true;
	}
	return false;
}

/* The filter files take one word a write, and refuse a word only once its newline has come. */
static int write_lines(struct tracing *tracing, const char *path, const char *text, int flags)
{
	int fd __cleanup(fd_release) = tracing_open_file(tracing, path, O_WRONLY | flags);
	int worst = 0;

	if (fd < 0)
		return fd;
	while (*text) {
		size_t len = strcspn(text, "\n");
		char line[MAX_LINE];
		int err = -EINVAL;

		if (len < sizeof(line)) {
			memcpy(line, text, len);
			line[len] = '\n';
			err = file_write_all(fd, line, len + 1);
		}
		if (err && (!worst || worst == -EINVAL))
			worst = err;
		text += len + (text[len] == '\n');
	}
	return worst;
}

int tracing_write(struct tracing *tracing, const char *path, const char *text)
{
	return write_lines(tracing, path, text, O_TRUNC);
}

int tracing_append(struct tracing *tracing, const char *path, const char *text)
{
	return write_lines(tracing, path, text, O_APPEND);
}
