/* Running the programs that the driver needs: the translator of kernels, and llvm-symbolizer. */
#include "common.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static int file_of(const void *bytes, size_t size) {
  int file = memfd_create("input", MFD_CLOEXEC);
  if (file < 0 || pwrite(file, bytes, size, 0) != (ssize_t)size)
    fail("cannot write: %s", strerror(errno));
  return file;
}

char *run_helper(const char *const *command, const void *input, size_t input_size) {
  int input_file = file_of(input, input_size), output_file = file_of("", 0);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input_file, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output_file, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output_file, STDERR_FILENO);
  pid_t child;
  int error = posix_spawn(&child, command[0], &actions, NULL, (char *const *)command, environ);
  if (error) fail("cannot run %s: %s", command[0], strerror(error));
  posix_spawn_file_actions_destroy(&actions);
  while (waitpid(child, NULL, 0) < 0 && errno == EINTR) continue;

  size_t size = lseek(output_file, 0, SEEK_END);
  char *output = allocate_zeroed(size + 1);
  if (pread(output_file, output, size, 0) < 0) fail("cannot read: %s", strerror(errno));
  close(input_file), close(output_file);
  return output;
}
