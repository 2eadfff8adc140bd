// SPDX-License-Identifier: GPL-2.0-only
/*
 * error-workload [CASE...]: makes system calls fail, each in a known way. During a failing call the
 * task bears the name of its case. Prints each name with the errno. tests/accuracy/error-lines.tsv
 * has the lines of the kernel that are to blame.
 */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/msg.h>
#include <sys/prctl.h>
#include <sys/sem.h>
#include <sys/shm.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/timerfd.h>
#include <sys/un.h>
#include <unistd.h>

#define PAGE 4096
#define NOBODY 65534

static char **wanted;
static char buffer[70000];

static bool is_wanted(const char *name)
{
	for (char **word = wanted; *word; word++) {
		if (strcmp(*word, name) == 0)
			return true;
	}
	return !*wanted;
}

static void run_case(const char *name, long number, const long *args)
{
	int error;

	if (!is_wanted(name))
		return;
	prctl(PR_SET_NAME, name);
	errno = 0;
	syscall(number, args[0], args[1], args[2], args[3], args[4], args[5]);
	error = errno;
	prctl(PR_SET_NAME, "error-workload");
	printf("%s %s\n", name, error ? strerrorname_np(error) : "succeeded");
}

#define fail(name, call, ...) run_case(name, SYS_##call, (long[6]){ __VA_ARGS__ })
#define P(pointer) ((long)(pointer))

static int must(int result)
{
	if (result < 0)
		err(1, "cannot prepare a case");
	return result;
}

static void fail_in_mm(void)
{
	char *map = mmap(NULL, 3 * PAGE, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	int read_only = must(open("file", O_RDONLY));
	char *hole = map + PAGE;

	must(munmap(hole, PAGE));
	fail("mmap", mmap, 0, PAGE, PROT_READ, MAP_ANONYMOUS, -1, 0);
	fail("mmap-empty", mmap, 0, 0, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	fail("mmap-shared", mmap, 0, PAGE, PROT_WRITE, MAP_SHARED, read_only, 0);
	fail("munmap", munmap, P(map + 1), PAGE);
	fail("mprotect", mprotect, P(hole), PAGE, PROT_READ);
	fail("mremap", mremap, P(map), PAGE, PAGE, MREMAP_FIXED, P(hole));
	fail("madvise", madvise, P(map), PAGE, 999);
	fail("msync", msync, P(map), PAGE, MS_SYNC | MS_ASYNC);
	fail("mincore", mincore, P(hole), PAGE, P(buffer));
	fail("mlock2", mlock2, P(map), PAGE, 0x80);
	fail("munlock", munlock, P(hole), PAGE);
	fail("memfd_create", memfd_create, P("name"), 0x4000);
}

static void fail_on_paths(void)
{
	fail("openat", openat, AT_FDCWD, P("missing"), O_RDONLY);
	fail("mkdirat", mkdirat, AT_FDCWD, P("dir"), 0700);
	fail("unlinkat", unlinkat, AT_FDCWD, P("dir"), AT_REMOVEDIR);
	fail("renameat2", renameat2, AT_FDCWD, P("dir"), AT_FDCWD, P("dir/sub/new"), 0);
	fail("linkat", linkat, AT_FDCWD, P("dir"), AT_FDCWD, P("link"), 0);
	fail("readlinkat", readlinkat, AT_FDCWD, P("file"), P(buffer), 100);
	fail("chdir", chdir, P("file"));
	fail("getcwd", getcwd, P(buffer), 2);
	fail("mount", mount, P("none"), P("dir"), P("nofs"), 0, 0);
	fail("umount2", umount2, P("dir"), 0);
	fail("execve", execve, P("file"), P(((char *[]){ "file", NULL })), 0);
	fail("truncate", truncate, 8, 0);
	must(seteuid(NOBODY));
	fail("chroot", chroot, P("/"));
	fail("fchmodat", fchmodat, AT_FDCWD, P("file"), 0777);
	must(seteuid(0));
}

static void fail_on_files(void)
{
	int reader = must(open("file", O_RDONLY)), writer = must(open("file", O_WRONLY));
	int full = must(open("/dev/full", O_WRONLY)), dir = must(open("dir", O_RDONLY));
	int ends[2];

	must(pipe(ends));
	must(flock(reader, LOCK_EX));
	fail("read", read, writer, P(buffer), 1);
	fail("write", write, full, P(buffer), 1);
	fail("lseek", lseek, ends[0], 0, SEEK_SET);
	fail("ftruncate", ftruncate, reader, 0);
	fail("dup3", dup3, reader, reader, 0);
	fail("fcntl", fcntl, reader, 999);
	fail("getdents64", getdents64, dir, P(buffer), 4);
	fail("flock", flock, writer, LOCK_EX | LOCK_NB);
	fail("fallocate", fallocate, reader, 0, 0, PAGE);
	fail("ioctl", ioctl, reader, TIOCGWINSZ, P(buffer));
	fail("readv", readv, reader, P(buffer), 2000);
	fail("fsync", fsync, ends[0]);
	fail("fstat", fstat, reader, 8);
	fail("splice", splice, reader, 0, writer, 0, 1, 0);
}

static void fail_in_net(void)
{
	struct sockaddr_in any = { .sin_family = AF_INET, .sin_port = htons(4000) };
	struct sockaddr_un file = { AF_UNIX, "file" };
	struct iovec all = { buffer, sizeof(buffer) };
	struct msghdr message = { &any, sizeof(any), &all, 1 };
	int tcp = must(socket(AF_INET, SOCK_STREAM, 0)), udp = must(socket(AF_INET, SOCK_DGRAM, 0));
	int bound = must(socket(AF_INET, SOCK_DGRAM, 0));
	int local = must(socket(AF_UNIX, SOCK_STREAM, 0));
	int size = 100, one = 1;

	must(bind(bound, (struct sockaddr *)&any, sizeof(any)));
	fail("socket", socket, AF_INET, SOCK_STREAM, IPPROTO_UDP);
	fail("bind", bind, udp, P(&any), sizeof(any));
	fail("listen", listen, local, 1);
	fail("accept4", accept4, tcp, 0, 0, 0);
	fail("connect", connect, local, P(&file), sizeof(file));
	fail("sendto", sendto, bound, P(buffer), 1, 0, 0, 0);
	fail("recvfrom", recvfrom, bound, P(buffer), 1, MSG_DONTWAIT, 0, 0);
	fail("setsockopt", setsockopt, tcp, IPPROTO_TCP, TCP_MAXSEG, P(&one), sizeof(one));
	fail("getsockopt", getsockopt, tcp, SOL_SOCKET, 999, P(buffer), P(&size));
	fail("shutdown", shutdown, tcp, 7);
	fail("getpeername", getpeername, tcp, P(buffer), P(&size));
	fail("socketpair", socketpair, AF_INET, SOCK_STREAM, 0, P(buffer));
	fail("sendmsg", sendmsg, bound, P(&message), 0);
	fail("getsockname", getsockname, must(open("file", O_RDONLY)), P(buffer), P(&size));
}

static void fail_in_ipc(void)
{
	struct itimerspec bad_time = { .it_value.tv_nsec = 2000000000 };
	int poller = must(epoll_create1(0)), event = must(eventfd(0, EFD_NONBLOCK));
	struct epoll_event input = { .events = EPOLLIN };
	int word = 1;

	must(epoll_ctl(poller, EPOLL_CTL_ADD, event, &input));
	fail("pipe2", pipe2, P(buffer), O_APPEND);
	fail("futex", futex, P(&word), FUTEX_WAIT_PRIVATE, 0, 0);
	fail("read-eventfd", read, event, P(buffer), 8);
	fail("kill", kill, 30000, 0);
	fail("rt_sigaction", rt_sigaction, SIGKILL, P(buffer + PAGE), 0, 8);
	fail("epoll_ctl", epoll_ctl, poller, EPOLL_CTL_ADD, event, P(&input));
	fail("timerfd_settime", timerfd_settime, must(timerfd_create(CLOCK_MONOTONIC, 0)), 0,
	     P(&bad_time), 0);
	fail("wait4", wait4, -1, 0, 0, 0);
}

static void fail_in_sysv_ipc(void)
{
	int queue = msgget(IPC_PRIVATE, 0600), semaphores;
	struct sembuf beyond = { .sem_num = 5, .sem_op = 1 };

	if (queue < 0 && errno == ENOSYS)
		return;
	semaphores = must(semget(IPC_PRIVATE, 1, 0600));
	fail("msgget", msgget, 12345, 0);
	fail("msgrcv", msgrcv, queue, P(buffer), 10, 0, IPC_NOWAIT);
	fail("semop", semop, semaphores, P(&beyond), 1);
	fail("shmget", shmget, IPC_PRIVATE, 0, 0600);
	msgctl(queue, IPC_RMID, NULL);
	semctl(semaphores, 0, IPC_RMID);
}

int main(int argc, char **argv)
{
	char directory[] = "/tmp/errors-XXXXXX";

	wanted = argv + 1;
	if (!mkdtemp(directory) || chmod(directory, 0755) || chdir(directory))
		err(1, "%s", directory);
	must(close(must(creat("file", 0644))));
	must(mkdir("dir", 0755));
	must(mkdir("dir/sub", 0755));

	fail_in_mm();
	fail_on_paths();
	fail_on_files();
	fail_in_net();
	fail_in_ipc();
	fail_in_sysv_ipc();
	return 0;
}
