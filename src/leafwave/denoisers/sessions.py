"""Opening networks in ONNX Runtime, which only this module imports."""

import ctypes
import os
from functools import lru_cache
from pathlib import Path
from typing import TypeAlias
from weakref import WeakSet

from leafwave import threads
from leafwave.errors import InputError

# Read once, on import. Without it, ONNX Runtime stores a device id and queues events to send.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime

# For a program that has imported it already.
onnxruntime.disable_telemetry_events()

Session: TypeAlias = onnxruntime.InferenceSession

_alive: WeakSet[Session] = WeakSet()


def open_session(path: Path) -> Session:
    """The model at `path`, on the cores that this call may use. It is loaded once."""
    if not path.is_file():
        raise InputError(f"the model {path} is not a file")
    status = path.stat()
    return _session(path.absolute(), (status.st_mtime_ns, status.st_size), threads.available())


@lru_cache(maxsize=8)
def _session(path: Path, version: tuple[int, int], cores: int) -> Session:
    """`version` is part of the cache's key, so that a rewritten file is read again."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = cores
    options.log_severity_level = 4
    options.enable_mem_pattern = False  # it doubles the memory, and saves no time
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    try:
        session = Session(path.read_bytes(), options, ["CPUExecutionProvider"])
    except OSError as error:
        raise InputError(f"cannot read the model {path}: {error.strerror}") from error
    except Exception as error:  # ONNX Runtime's errors share no narrower base
        raise InputError(f"{path} is not an ONNX model") from error
    _alive.add(session)
    return session


def _abandon_sessions() -> None:
    """A forked child lacks the sessions' threads, and freeing one would wait for them for ever."""
    for session in _alive:
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(session))
    _session.cache_clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_abandon_sessions)
