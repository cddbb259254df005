"""How a job or the build fails."""

import signal
import sys


class Failure(Exception):
    """Ends a job or the build. It has no message if the program that failed has given one."""

    def __init__(self, message: str = "", status: int = 1) -> None:
        super().__init__(message)
        self.status = status

    def show(self) -> None:
        if str(self):
            print(f"flang-py: error: {self}", file=sys.stderr, flush=True)


def check_status(program: str, status: int) -> None:
    if status == -signal.SIGPIPE:
        raise BrokenPipeError
    if status < 0:
        raise Failure(f"{program} was ended by a signal: {signal.strsignal(-status)}")
    if status:
        raise Failure(status=status)
