"""Starts a Python worker. Its modules come in the first message, so nothing need be installed."""

import sys

# With -c the working folder comes first, where a user's file could stand in for a standard module.
sys.path[:] = [folder for folder in sys.path if folder]

import importlib
import json
from types import ModuleType

modules = json.loads(sys.stdin.buffer.readline())
try:
    importlib.import_module("numpy")
except ImportError as error:
    cause = f"{sys.executable} cannot import NumPy ({error}); install it, or set `interpreter`"
    print(json.dumps(cause))
    sys.exit()
for name, source in modules.items():
    sys.modules[name] = ModuleType(name)
    code = compile(source, f"<{name}>", "exec")
    exec(code, vars(sys.modules[name]))  # noqa: S102 (the source is gridsweep's own)
# The first line of output is a complaint, or null for none.
print(json.dumps(None), flush=True)
sys.modules["gridsweep_worker"].Worker().serve()
