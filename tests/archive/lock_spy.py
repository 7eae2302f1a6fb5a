"""Makes a web process name each of gevent's locks that two real threads use.

An import takes such a lock too, so it also names each module that a real thread imports, except
to open the archive. It runs as `sitecustomize`, and appends to the file that `LOCK_SPY` names.
"""

import os
import sys
import traceback
from _thread import get_native_id

if "roost.server.web" in sys.orig_argv:
    from gevent.thread import LockType

    _acquire, _first_use, _named = LockType.acquire, {}, set()

    def _report(*words):
        with open(os.environ["LOCK_SPY"], "a") as report:  # noqa: PTH123
            print(*words, file=report)

    def _note_import(event, args):
        if event == "import" and get_native_id() != os.getpid():
            callers = {frame.f_code.co_name for frame, _ in traceback.walk_stack(sys._getframe())}
            if "_open" not in callers:
                _report("import", args[0])

    def acquire(lock, *args, **kwargs):
        thread = _first_use.setdefault(lock, get_native_id())
        if thread != get_native_id() and lock not in _named:
            _named.add(lock)
            frames = list(traceback.walk_stack(sys._getframe(1)))[:5]
            places = (f"{frame.f_code.co_filename}:{line}" for frame, line in frames)
            _report(*places)
        return _acquire(lock, *args, **kwargs)

    LockType.acquire = LockType.__enter__ = acquire
    sys.addaudithook(_note_import)
