"""Putting finished files in place, so that a kill never leaves half of a set to be read.

Each file is first written under a hidden name. Then every member of the set gets a note beside it that
lists them all. Once all the notes are there the save counts, and whoever opens a member next finishes
the renames. A note can also say that a writer is still at work on the file.
"""

import errno
import hashlib
import json
import os
import re
import shutil
import sys
import time
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from typing import Any, BinaryIO, NamedTuple

if sys.platform != "win32":
    import fcntl

FORMAT_VERSION = 1
UNFINISHED = b"\0unfinished save"  # a file starts with this while it is overwritten in place
CANNOT_RENAME = (errno.EBUSY, errno.EXDEV, errno.EACCES, errno.EPERM, errno.EROFS)
_GRACE = 0.2  # seconds; workers that save one set at once can look like a save that was cut short
_STAGED_NAME = r"\.mxparams-[0-9a-f]{12}\.tmp"


class Move(NamedTuple):
    """A finished file, and the name that it is to have."""

    staged: str
    target: str


def staging_name(folder: str) -> str:
    """A new hidden name. It does not grow with the target's, which may be as long as the system allows."""
    return os.path.join(folder, f".mxparams-{os.urandom(6).hex()}.tmp")


def publish(moves: Sequence[Move]) -> None:
    """Put files in place as one set. After a failure, the old set stands or the new one can be finished."""
    begun = False
    try:
        if len(moves) == 1 and _renamed(moves[0]):
            _remove(_note_of(moves[0].target))
            return
        _write_notes(moves)
        fixed = [move for move in moves if _must_overwrite(move)]
        _make_room(fixed)
        begun = bool(fixed)
        _finish(moves)
    except BaseException:
        if not begun and all(os.path.exists(move.staged) and not _is_torn(move.target) for move in moves):
            _remove(*(_note_of(move.target) for move in moves), *(move.staged for move in moves))
        raise


def announce(move: Move, stream: BinaryIO) -> None:
    """Send readers of the target to the staged file, for as long as `stream` stays open."""
    if sys.platform != "win32":
        with suppress(OSError):  # a closed folder, or a file system without locks
            fcntl.flock(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)
            _write_note(move.target, {"writing": os.path.basename(move.staged)})


def withdraw(move: Move) -> None:
    """Delete a staged file, and what `announce` said of it."""
    if _read_note(move.target).get("writing") == os.path.basename(move.staged):
        _remove(_note_of(move.target))
    _remove(move.staged)


def current(name: str) -> str:
    """The file to read for `name`. A save of its set that was cut short is finished first."""
    target = os.path.realpath(name) if os.path.islink(name) else name
    if not os.path.lexists(_note_of(target)):
        return name
    target = os.path.realpath(target)
    note = _read_note(target)
    if re.fullmatch(_STAGED_NAME, str(note.get("writing"))):
        staged = os.path.join(os.path.dirname(target), note["writing"])
        return staged if _is_locked(staged) and _is_trusted(target) else name
    members = _members(target)
    if _is_committed(members):
        try:
            _recover(members)
        except OSError:
            time.sleep(_GRACE)
            if _is_committed(members):
                raise
    return name


def _is_committed(members: dict[Move, int]) -> bool:
    return bool(members) and all(_members(move.target) == members for move in members)


# Notes


def _note_of(target: str) -> str:
    folder, name = os.path.split(target)
    return os.path.join(folder, f".mxparams-{hashlib.sha256(os.fsencode(name)).hexdigest()[:12]}.set")


def _write_note(target: str, contents: dict[str, Any], durable: bool = False) -> None:
    _remove(_note_of(target))
    with open(_note_of(target), "x") as stream:
        stream.write(json.dumps({"version": FORMAT_VERSION, **contents}))
        if durable:
            stream.flush()
            os.fsync(stream.fileno())


def _write_notes(moves: Sequence[Move]) -> None:
    written = {move: os.stat(move.staged).st_mtime_ns for move in moves if _is_beside(move)}
    durable = sum(os.path.exists(move.target) for move in moves) > 1
    for own in written:
        folder = os.path.dirname(own.target)
        files = [
            [os.path.relpath(move.target, folder), os.path.basename(move.staged), mtime]
            for move, mtime in written.items()
        ]
        with suppress(FileExistsError):  # another worker is saving the same set
            _write_note(own.target, {"files": files}, durable)


def _read_note(target: str) -> dict[str, Any]:
    """What the note says; nothing if there is none, or if the kill came while it was being written."""
    try:
        with open(_note_of(target), "rb") as stream:
            note = dict(json.load(stream))
    except (OSError, ValueError, TypeError):
        return {}
    if note.get("version") != FORMAT_VERSION:
        raise OSError(f"{_note_of(target)} is from a later mxparams, which must finish its save")
    return note


def _members(target: str) -> dict[Move, int]:
    """The set that a file's note lists, and when each member was written."""
    members = {}
    try:
        for relative, staged, mtime in _read_note(target).get("files", ()):
            path = os.path.normpath(os.path.join(os.path.dirname(target), relative))
            if not re.fullmatch(_STAGED_NAME, staged):
                return {}
            members[Move(os.path.join(os.path.dirname(path), staged), path)] = int(mtime)
    except (ValueError, TypeError):
        return {}
    return members


def _is_trusted(target: str) -> bool:
    """In a folder like /tmp, a stranger's note must not replace our file."""
    if sys.platform == "win32":
        return True
    try:
        return os.lstat(_note_of(target)).st_uid in (os.geteuid(), os.stat(os.path.dirname(target)).st_uid)
    except FileNotFoundError:  # the save has just ended
        return True


def _is_locked(path: str) -> bool:
    if sys.platform != "win32":
        with suppress(OSError), open(path, "rb") as stream:
            try:
                fcntl.flock(stream, fcntl.LOCK_SH | fcntl.LOCK_NB)
            except BlockingIOError:
                return True
    return False


def _recover(members: dict[Move, int]) -> None:
    waiting = [move for move in members if os.path.exists(move.staged)]
    lost = [move for move in members if move not in waiting and _modified(move.target) < members[move]]
    if len(lost) == len(members):  # the hidden files were deleted before any had been renamed
        return
    try:
        if lost:
            raise OSError(f"the new version of {lost[0].target} was deleted")
        for move in waiting:
            if not _is_trusted(move.target):
                raise OSError("another user began it")
            is_newer = _modified(move.target) > _modified(_note_of(move.target)) > 0
            if is_newer and not _is_torn(move.target) and _differ(move):
                raise OSError(f"{move.target} has changed since")
        _finish(list(members))
    except OSError as error:
        names = ", ".join(move.target for move in members)
        renames = " and ".join(f"{move.staged} to {move.target}" for move in waiting)
        way_out = f", or rename {renames}" if waiting and not lost else ""
        raise OSError(
            f"{names} may not belong together: their save was cut short, and cannot be finished "
            f"({error.strerror or error}). Use an earlier set, or save this one again{way_out}"
        ) from None


# Moving


def _finish(moves: Sequence[Move]) -> None:
    for move in moves:
        with suppress(FileNotFoundError):  # a reader, or the killed writer, has moved it
            if not _renamed(move):
                _overwrite(move)
    _remove(*(_note_of(move.target) for move in moves))


def _renamed(move: Move) -> bool:
    """Rename, unless the target is one that can only be written to, such as a bind-mounted file."""
    if _must_overwrite(move):
        return False
    try:
        os.replace(*move)
    except OSError as error:
        if error.errno in CANNOT_RENAME and os.path.isfile(move.target):
            return False
        raise
    return True


def _is_beside(move: Move) -> bool:
    return os.path.dirname(move.staged) == os.path.dirname(move.target)


def _must_overwrite(move: Move) -> bool:
    return not _is_beside(move) or _is_mounted(move.target)


def _is_mounted(target: str) -> bool:
    if os.path.ismount(target):  # on an overlay file system, that may hold for any file
        probe = staging_name(os.path.dirname(target))
        try:
            os.link(target, probe)
        except OSError as error:
            return error.errno == errno.EXDEV
        _remove(probe)
    return False


def _make_room(moves: Sequence[Move]) -> None:
    """Mark the targets as unfinished, and grow them to their new sizes. A full disk undoes both."""
    with ExitStack() as undo:
        for move in moves:
            if not _is_torn(move.target) and not _differ(move):
                continue
            with open(move.staged, "rb") as source, open(move.target, "r+b") as target:
                head, size = target.read(len(UNFINISHED)), os.path.getsize(move.target)
                undo.callback(_end_with_head, move.target, head, size)
                target.seek(0)
                target.write(UNFINISHED)
                source.seek(target.seek(0, os.SEEK_END))
                shutil.copyfileobj(source, target)
        undo.pop_all()


def _overwrite(move: Move) -> None:
    if not _is_torn(move.target):
        _make_room([move])
    if _is_torn(move.target):  # or else it has these contents already
        with open(move.staged, "rb") as source, open(move.target, "r+b") as target:
            head, size = source.read(len(UNFINISHED)), os.fstat(source.fileno()).st_size
            target.seek(len(head))
            shutil.copyfileobj(source, target)
            target.flush()
            os.fsync(target.fileno())
        _end_with_head(move.target, head, size)
    with suppress(OSError):
        os.utime(move.target)
    _remove(move.staged)


def _end_with_head(path: str, head: bytes, size: int) -> None:
    with open(path, "r+b") as stream:
        stream.truncate(size)
        stream.write(head)
        stream.flush()
        os.fsync(stream.fileno())


def _differ(move: Move) -> bool:
    with suppress(FileNotFoundError), open(move.staged, "rb") as new, open(move.target, "rb") as old:
        return hashlib.file_digest(new, "sha256").digest() != hashlib.file_digest(old, "sha256").digest()
    return False


def _is_torn(path: str) -> bool:
    with suppress(OSError), open(path, "rb") as stream:
        return stream.read(len(UNFINISHED)) == UNFINISHED
    return False


def _modified(path: str) -> int:
    with suppress(FileNotFoundError):
        return os.stat(path).st_mtime_ns
    return 0


def _remove(*paths: str) -> None:
    for path in paths:
        with suppress(OSError):
            os.remove(path)
