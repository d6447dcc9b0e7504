"""The `gridsweep` command."""

import signal
import sys

from gridsweep._engine import ENGINE


def main() -> int:
    # Python's own handler would put Ctrl-C off until the command returned. The default action kills
    # the process at once, which is safe because a run can be resumed from any moment.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return ENGINE.command_line(["gridsweep", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
