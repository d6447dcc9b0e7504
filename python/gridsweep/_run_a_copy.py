"""Runs a copy of the native module as the command line, as Slurm's jobs do."""

import importlib.machinery
import importlib.util
import sys

if __name__ == "__main__":
    path = sys.argv[1]
    loader = importlib.machinery.ExtensionFileLoader("_native", path)
    spec = importlib.machinery.ModuleSpec("_native", loader, origin=path)
    native = importlib.util.module_from_spec(spec)
    loader.exec_module(native)
    sys.exit(native.Engine(path, sys.executable, []).command_line(sys.argv[1:]))
