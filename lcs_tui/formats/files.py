"""Reading users' files within a limit, and writing them so that a crash loses nothing."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from lcs_tui.core.errors import InputError, place

LARGEST_TEXT = 64 * 2**20


def _check_name(path: Path) -> None:
    """Refuses a name that no file can have: too long, with a null in it, or a circle of links."""
    with place(path), suppress(FileNotFoundError, NotADirectoryError):
        if "\0" in str(path):
            raise InputError("a file's name cannot hold a null character")
        path.stat()


def read_text(path: Path, limit: int = LARGEST_TEXT) -> str:
    _check_name(path)
    with place(path), path.open(encoding="utf-8-sig") as file:
        try:
            text = file.read(limit + 1)
        except UnicodeDecodeError:
            raise InputError("this is not UTF-8 text; save it as UTF-8") from None
        if len(text) > limit:
            raise InputError(f"the file is larger than the limit of {limit // 2**20} MB")
        return text


def check_writable(path: Path) -> None:
    """Fails now, not after an hour of training."""
    _check_name(path)
    if path.is_dir():
        raise InputError(f"{path}: is a folder")
    if not path.exists() and not path.parent.is_dir():
        raise InputError(f"{path}: there is no folder {path.parent}")
    # A file is replaced by a new one beside it. A pipe or a device is written as it is.
    needed = [path, path.resolve().parent] if path.is_file() else [path if path.exists() else path.parent]
    if not all(os.access(each, os.W_OK) for each in needed):
        raise InputError(f"{path}: permission denied")


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is whole and on disk."""
    check_writable(path)
    with place(path):
        if path.exists() and not path.is_file():  # a pipe or a device
            with path.open("wb") as file:
                yield file
            return
        target = path.resolve()
        partial = target.with_name(f".{secrets.token_hex(6)}.partial")
        try:
            with partial.open("xb") as file:
                if target.exists():
                    partial.chmod(target.stat().st_mode)
                yield file
                file.flush()
                os.fsync(file.fileno())
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as file:
        file.write(text.encode())
