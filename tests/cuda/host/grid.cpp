// Runs a kernel's grid. Where it has barriers, each thread of a block is a coroutine.
#include <stdlib.h>
#include <ucontext.h>

struct dim3 { unsigned x, y, z; };
extern "C" { dim3 threadIdx, blockIdx, blockDim, gridDim; unsigned long long lanes[1024]; }

enum State { RUNNING, AT_WARP_BARRIER, AT_BLOCK_BARRIER, FINISHED };  // in the order in which they go on
struct Thread { void* resume[5]; State state; bool has_stack; };

static Thread threads[1024], *current;
static void *scheduler[5], **arguments;
static void (*kernel)(void**);

// swapcontext would make a system call at each barrier, so it only starts a thread.
[[gnu::noipa]] static void jump(void** target) { __builtin_longjmp(target, 1); }

[[gnu::noipa]] static void pause_at(State state) {
  current->state = state;
  if (!__builtin_setjmp(current->resume)) jump(scheduler);
}

static void run_kernels() {
  for (;;) { kernel(arguments); pause_at(FINISHED); }
}

[[gnu::noipa]] static void resume(Thread* thread) {
  current = thread;
  if (__builtin_setjmp(scheduler)) return;
  if (thread->has_stack) jump(thread->resume);
  static ucontext_t start;
  getcontext(&start);
  start.uc_stack.ss_sp = malloc(start.uc_stack.ss_size = 65 << 10);
  makecontext(&start, run_kernels, 0);
  thread->has_stack = true;
  setcontext(&start);
}

static void run_block(bool has_barriers) {
  const unsigned count = blockDim.x * blockDim.y * blockDim.z;
  for (unsigned t = 0; t < count; t++) threads[t].state = RUNNING;
  for (State due = RUNNING; due != FINISHED;) {
    State next = FINISHED;
    for (unsigned t = 0; t < count; t++) {
      threadIdx = {t % blockDim.x, t / blockDim.x % blockDim.y, t / blockDim.x / blockDim.y};
      if (!has_barriers) { kernel(arguments); continue; }
      if (threads[t].state == due) resume(&threads[t]);
      if (threads[t].state < next) next = threads[t].state;
    }
    due = next;
  }
}

extern "C" void __syncthreads() { pause_at(AT_BLOCK_BARRIER); }
extern "C" void __syncwarp(unsigned) { pause_at(AT_WARP_BARRIER); }

extern "C" void run_grid(void (*entry)(void**), void** given, const dim3* sizes, int has_barriers) {
  kernel = entry, arguments = given, gridDim = sizes[0], blockDim = sizes[1];
  for (blockIdx.z = 0; blockIdx.z < gridDim.z; blockIdx.z++)
    for (blockIdx.y = 0; blockIdx.y < gridDim.y; blockIdx.y++)
      for (blockIdx.x = 0; blockIdx.x < gridDim.x; blockIdx.x++) run_block(has_barriers);
}
