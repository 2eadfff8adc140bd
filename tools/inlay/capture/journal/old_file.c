// SPDX-License-Identifier: GPL-2.0-only
#include "capture/journal/old_file.h"

#include <fcntl.h>
#include <sys/file.h>

#include "util/io/file.h"
#include "util/log.h"

#define BOOT_ID "/proc/sys/kernel/random/boot_id"

static struct tracing_path file_of(pid_t pid)
{
	return tracing_path(OLD_FILE_DIRECTORY "/%d.journal", pid);
}

static int read_file(const char *path, char **ret)
{
	ssize_t len = file_read_all(path, ret);

	return len < 0 ? log_fail(len, "cannot read %s: %s", path, strerror(-len)) : 0;
}

int old_file_load(pid_t pid, struct undo *undo)
{
	struct tracing_path file = file_of(pid);
	char *text __cleanup(memory_release) = NULL;
	char *boot_id __cleanup(memory_release) = NULL;
	int fd __cleanup(fd_release) = -1;
	int err = read_file(file.text, &text);

	if (err)
		return err;
	err = read_file(BOOT_ID, &boot_id);
	if (err)
		return err;
	/* Its first line ends in the boot's ID, as /run need not be emptied by a reboot. */
	if (strstr(text, boot_id)) {
		err = undo_parse(undo, text, file.text);
		if (err)
			return err;
	}

	fd = open(file.text, O_RDONLY | O_CLOEXEC);
	if (fd >= 0 && !flock(fd, LOCK_SH | LOCK_NB))
		return 0;
	return errno == EWOULDBLOCK ? 1 : log_errno("cannot lock %s", file.text);
}

void old_file_update(pid_t pid, const struct undo *undo)
{
	struct writer entries __cleanup(writer_clear) = {};
	struct tracing_path file = file_of(pid);
	int fd __cleanup(fd_release) = -1;

	if (undo_is_done(undo) && !unlink(file.text))
		return;
	undo_put_done(&entries, undo);
	fd = open(file.text, O_WRONLY | O_APPEND | O_CLOEXEC);
	if (fd < 0 || ftruncate(fd, undo->stored_len) ||
	    file_write_all(fd, entries.data, entries.len))
		log_warning("cannot update %s: %s\nremove it, or it is played back again",
			    file.text, strerror(errno));
}
