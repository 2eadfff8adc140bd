// SPDX-License-Identifier: GPL-2.0-only
/*
 * stall-workload CAUSE [COUNT]: a task named db makes thousands of quick writes, and among them one
 * that is slow for the given cause. Prints when that write began and how long it took, in
 * nanoseconds. Each cause is made of what a stock kernel offers.
 */
#include <arpa/inet.h>
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <linux/filter.h>
#include <linux/netlink.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/clock.h"

#define NR_QUICK_WRITES 1500
#define STALL_MS 200
#define PIPE_SIZE (64 << 10)
#define DISK_WRITE_SIZE (160 << 10)
#define BUFFER_SIZE (64 << 20)

static char *zeros;
static long count;
static uint64_t stall_start_ns, stall_ns;

static long must(long result, const char *what)
{
	if (result < 0)
		err(1, "%s", what);
	return result;
}

#define MUST(call) must(call, #call)

static void timed_write(int fd, const void *data, size_t size)
{
	stall_start_ns = clock_now_ns();
	/* Some causes end in a timeout. */
	if (write(fd, data, size) < 0 && errno != EAGAIN)
		err(1, "cannot write");
	stall_ns = clock_now_ns() - stall_start_ns;
}

static void compute(long milliseconds)
{
	uint64_t end_ns = clock_now_ns() + milliseconds * NSEC_PER_MSEC;

	while (clock_now_ns() < end_ns) {
		for (volatile int i = 0; i < 20000; i++)
			;
	}
}

/* Returns true in the child. */
static bool start_task(const char *name)
{
	if (MUST(fork()))
		return false;
	prctl(PR_SET_NAME, name);
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	return true;
}

static void drain(int fd, size_t size)
{
	static char data[PIPE_SIZE];

	MUST(read(fd, data, size));
}

static int open_scratch_file(void)
{
	return MUST(open("/tmp", O_TMPFILE | O_RDWR, 0600));
}

static void become_realtime(void)
{
	MUST(sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){ 50 }));
}

/* A negative @cpu is any. */
static void move_to(int cpu)
{
	cpu_set_t cpus = {};

	if (cpu < 0)
		return;
	CPU_SET(cpu, &cpus);
	MUST(sched_setaffinity(0, sizeof(cpus), &cpus));
}

/* One write holds the inode's lock from its first page to its last. */
static void contend(int own_cpu, int holder_cpu)
{
	int fd = open_scratch_file();
	struct stat status = {};

	move_to(own_cpu);
	if (start_task("backup")) {
		move_to(holder_cpu);
		MUST(pwrite(fd, zeros, BUFFER_SIZE, 0));
		pause();
	}
	while (!status.st_size) {
		usleep(500);
		MUST(fstat(fd, &status));
	}
	timed_write(fd, zeros, 1);
}

static void plant_lock(void)
{
	contend(-1, -1);
}

/* While the holder runs on another CPU, the waiter spins for as long as neither is preempted. */
static void plant_spin(void)
{
	become_realtime();
	contend(0, 1);
}

/* The write wakes a real-time task on its own CPU. It is too large to end before that one reads. */
static void plant_realtime(void)
{
	int ends[2];

	move_to(sched_getcpu());
	MUST(pipe(ends));
	if (start_task("hog")) {
		become_realtime();
		drain(ends[0], PIPE_SIZE);
		compute(STALL_MS);
		pause();
	}
	usleep(20000);
	timed_write(ends[1], zeros, PIPE_SIZE + 1);
}

/* db waits for relay to read, and relay for a word from source. */
static void plant_chain(void)
{
	int full[2], word[2];

	MUST(pipe(full));
	MUST(pipe(word));
	MUST(write(full[1], zeros, PIPE_SIZE));
	if (start_task("relay")) {
		drain(word[0], 1);
		drain(full[0], PIPE_SIZE);
		pause();
	}
	usleep(20000);
	if (start_task("source")) {
		compute(STALL_MS);
		MUST(write(word[1], "", 1));
		pause();
	}
	timed_write(full[1], zeros, 1);
}

/* The disk of vm-run --slow-disk may take a write at once, and make the next one pay for it. */
static void plant_disk(void)
{
	int fd = MUST(open("/slow", O_WRONLY | O_DIRECT));

	memset(zeros, 0, DISK_WRITE_SIZE);
	while (stall_ns < STALL_MS / 2 * NSEC_PER_MSEC)
		timed_write(fd, zeros, DISK_WRITE_SIZE);
}

/* A socket that has no room, and gives up waiting for some after @microseconds. */
static int open_full_socket(long microseconds)
{
	struct timeval timeout = { 0, microseconds };
	int ends[2];

	MUST(socketpair(AF_UNIX, SOCK_STREAM, 0, ends));
	while (send(ends[0], zeros, PIPE_SIZE, MSG_DONTWAIT) > 0)
		;
	MUST(setsockopt(ends[0], SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof(timeout)));
	return ends[0];
}

static void plant_timer(void)
{
	timed_write(open_full_socket(STALL_MS * 1000), zeros, 1);
}

/* Each step of the filter searches the whole packet for a netlink attribute that is not there. */
static void attach_slow_filter(int fd)
{
	static struct sock_filter steps[BPF_MAXINSNS];
	struct sock_fprog program = { 0, steps };
	FILE *limit = fopen("/proc/sys/net/core/optmem_max", "we");

	if (!limit || fputs("1000000", limit) < 0 || fclose(limit))
		err(1, "cannot allow a large filter");
	steps[program.len++] = (struct sock_filter)BPF_STMT(BPF_LDX | BPF_IMM, 1);
	while (program.len < BPF_MAXINSNS - 3) {
		steps[program.len++] = (struct sock_filter)BPF_STMT(BPF_LD | BPF_IMM, 8);
		steps[program.len++] = (struct sock_filter)BPF_STMT(BPF_LD | BPF_W | BPF_ABS,
								    SKF_AD_OFF + SKF_AD_NLATTR);
	}
	steps[program.len++] = (struct sock_filter)BPF_STMT(BPF_RET | BPF_K, 0);
	MUST(setsockopt(fd, SOL_SOCKET, SO_ATTACH_FILTER, &program, sizeof(program)));
}

/* The loopback device, which must be up, delivers a packet in the NET_RX softirq. */
static void plant_softirq(void)
{
	struct sockaddr_in address = { AF_INET, 0, { htonl(INADDR_LOOPBACK) } };
	static struct nlattr packet[3500];
	int fd = MUST(socket(AF_INET, SOCK_DGRAM, 0));

	for (size_t i = 0; i < sizeof(packet) / sizeof(*packet); i++)
		packet[i].nla_len = sizeof(*packet);
	MUST(bind(fd, (struct sockaddr *)&address, sizeof(address)));
	MUST(getsockname(fd, (struct sockaddr *)&address, &(socklen_t){ sizeof(address) }));
	MUST(connect(fd, (struct sockaddr *)&address, sizeof(address)));
	attach_slow_filter(fd);
	timed_write(fd, packet, sizeof(packet));
}

/* The kernel hashes all that is written there. */
static void plant_loop(void)
{
	memset(zeros, 0, 12 << 20);
	timed_write(MUST(open("/dev/urandom", O_WRONLY)), zeros, 12 << 20);
}

/* Nobody ever reads. */
static void plant_hang(void)
{
	int ends[2];

	MUST(pipe(ends));
	timed_write(ends[1], zeros, PIPE_SIZE + 1);
}

/* COUNT writes, each of which waits for the next tick or two. */
static void plant_storm(void)
{
	int fd = open_full_socket(1000);

	for (long i = 1; i < count; i++) {
		if (write(fd, zeros, 1) >= 0)
			errx(1, "the socket has room");
	}
	timed_write(fd, zeros, 1);
}

/* No stall: two tasks pass a byte to and fro COUNT times. Prints the time of them all. */
static void plant_ping_pong(void)
{
	int ping[2], pong[2];

	MUST(pipe(ping));
	MUST(pipe(pong));
	if (start_task("echo")) {
		for (;;) {
			drain(ping[0], 1);
			MUST(write(pong[1], "", 1));
		}
	}
	stall_start_ns = clock_now_ns();
	for (long i = 0; i < count; i++) {
		MUST(write(ping[1], "", 1));
		drain(pong[0], 1);
	}
	stall_ns = clock_now_ns() - stall_start_ns;
}

static void write_quickly(int fd)
{
	for (int i = 0; i < NR_QUICK_WRITES; i++)
		MUST(pwrite(fd, zeros, 64, 0));
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		void (*plant)(void);
	} causes[] = {
		{ "lock", plant_lock },		  { "realtime", plant_realtime },
		{ "chain", plant_chain },	  { "disk", plant_disk },
		{ "timer", plant_timer },	  { "softirq", plant_softirq },
		{ "loop", plant_loop },		  { "hang", plant_hang },
		{ "storm", plant_storm },	  { "spin", plant_spin },
		{ "ping-pong", plant_ping_pong },
	};

	zeros = mmap(NULL, BUFFER_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	if (zeros == MAP_FAILED)
		err(1, "cannot map a buffer");
	count = argc > 2 ? strtol(argv[2], NULL, 10) : 1000;
	prctl(PR_SET_NAME, "db");
	for (size_t i = 0; argc > 1 && i < sizeof(causes) / sizeof(*causes); i++) {
		int fd;

		if (strcmp(argv[1], causes[i].name) != 0)
			continue;
		fd = open_scratch_file();
		write_quickly(fd);
		causes[i].plant();
		write_quickly(fd);
		printf("%" PRIu64 " %" PRIu64 "\n", stall_start_ns, stall_ns);
		return 0;
	}
	errx(2, "usage: stall-workload CAUSE [COUNT]");
}
