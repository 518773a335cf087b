"""What the system's picker gives: not a path, but a document that another app hands over.

A picked document's name is its address, a slash, and what the user knows it as.
"""

import errno
import os
import shutil
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, closing, contextmanager, suppress
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, BinaryIO

import trio
from jnius import JavaException, autoclass
from msgspec import Struct

from vestige.core.errors import Refused
from vestige.device.android.java import NULL, array, service
from vestige.device.files import Files
from vestige.wording import say

if TYPE_CHECKING:
    from android.content import Context
    from android.net import Uri
    from android.os import Environment
    from android.provider import DocumentsContract

    Columns = DocumentsContract.Document
else:
    Uri = autoclass("android.net.Uri")
    Environment = autoclass("android.os.Environment")
    DocumentsContract = autoclass("android.provider.DocumentsContract")
    Columns = autoclass("android.provider.DocumentsContract$Document")

SCHEME = "content://"
STORAGE = "com.android.externalstorage.documents"
WRITABLE = ("documents", "download")  # where an app may write by path, with no permission
DEEPEST = 33  # one more than an import allows, so that it is the import that says so
BLOCK_BYTES = 1 << 20


class _Document(Struct, frozen=True):
    id: str
    name: str
    is_folder: bool
    size: int
    modified: float


def name_of(context: "Context", address: Uri) -> str:
    """Return the name by which `Documents` can open a picked document."""
    try:
        with _java_errors_as_os_errors():
            known_as = next((document.name for document in _query(context, address)), "_")
    except OSError as error:
        raise Refused(
            "errors.unreadable", path=say("phone.files.it"), reason=error.strerror
        ) from None
    return f"{address.toString()}/{known_as}"


def writable_path(tree: Uri) -> Path | None:
    """Return the path of a picked folder, or None if the app may not write there by path."""
    volume, _, inner = DocumentsContract.getTreeDocumentId(tree).partition(":")
    top = "".join(PurePosixPath(inner).parts[:1])
    if tree.getAuthority() != STORAGE or top.lower() not in WRITABLE:
        return None
    if volume == "primary":
        return Path(Environment.getExternalStorageDirectory().getPath(), inner)
    return Path("/storage", volume, inner)


class Documents(Files):
    """Opens documents from Android's picker, as well as paths.

    `scratch` holds the copies that imports read. Any that a kill left there go at once.
    """

    def __init__(self, scratch: Path) -> None:
        self._scratch = scratch
        shutil.rmtree(scratch, ignore_errors=True)

    def open(self, name: str) -> BinaryIO:
        """Open a document that Android's picker named, or else an ordinary file."""
        return _open(_address(name)) if name.startswith(SCHEME) else super().open(name)

    def names_in(self, folder: Path) -> list[str]:
        """Return a name that `open` takes for each thing in a folder.

        They are document names if the user has picked the folder, and otherwise paths. By path,
        Android shows an app only the files that it has written since it was installed.
        """
        by_path = super().names_in(folder)
        with suppress(OSError), _java_errors_as_os_errors():
            grants = service().getContentResolver().getPersistedUriPermissions()
            for tree in (grants.get(index).getUri() for index in range(grants.size())):
                if writable_path(tree) == folder:
                    children = _children(tree, DocumentsContract.getTreeDocumentId(tree))
                    return [f"{address.toString()}/{child.name}" for address, child in children]
        return by_path

    @asynccontextmanager
    async def local_path(self, name: str) -> AsyncIterator[Path]:
        """Yield a path to read: the file's own, or a temporary copy of a picked document."""
        if not name.startswith(SCHEME):
            yield Path(name)
            return
        self._scratch.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=self._scratch) as folder:
            copy = Path(folder, Path(name).name)
            try:
                await trio.to_thread.run_sync(_copy, _address(name), copy)
            except OSError as error:
                raise Refused("errors.unreadable", path=copy.name, reason=error.strerror) from None
            try:
                yield copy
            except Refused as refusal:
                line = str(refusal).replace(f"{folder}/", "")
                raise Refused("errors.relayed", line=line) from None


def _address(name: str) -> Uri:
    """Return the content URI inside a picked document's name."""
    return Uri.parse(name.rpartition("/")[0])


def _open(address: Uri) -> BinaryIO:
    """Open a document for reading, or raise OSError."""
    with _java_errors_as_os_errors():
        if opened := service().getContentResolver().openFileDescriptor(address, "r"):
            return os.fdopen(opened.detachFd(), "rb")
    raise _unavailable_error()


def _copy(address: Uri, copy: Path) -> None:
    """Copy a picked document or folder to a local path. Refuse if there is too little room."""
    with _java_errors_as_os_errors():
        tops = _query(service(), address)
        files = [each for top in tops for each in _walk(address, top, copy, 0)]
    needed = sum(document.size for _, document, _ in files)
    if needed > shutil.disk_usage(copy.parent).free / 2:  # audio is copied again, into the store
        raise Refused("phone.files.no_room", name=copy.name, needed=needed // 1_000_000)
    for source, document, path in files:
        with _open(source) as original, path.open("wb") as file:
            while block := original.read(BLOCK_BYTES):
                trio.from_thread.check_cancelled()
                file.write(block)
        if document.modified:  # it may be all that dates a memo
            os.utime(path, (document.modified,) * 2)


def _walk(
    address: Uri, document: _Document, path: Path, depth: int
) -> Iterator[tuple[Uri, _Document, Path]]:
    """Recreate a document tree under `path` with empty files, yielding each that is to be filled.

    Hidden files are left out. A hidden folder, which may mark a vault, is made but stays empty, as
    does one nested DEEPEST deep.
    """
    trio.from_thread.check_cancelled()
    hidden = depth > 0 and path.name.startswith(".")
    if not document.is_folder:
        if not hidden:
            path.touch()
            yield address, document, path
        return
    path.mkdir()
    if hidden or depth == DEEPEST:
        return
    for inner, child in _children(address, document.id):
        place = path / child.name
        while place.exists():  # unlike files, documents may share a name
            place = place.with_stem(f"{place.stem} (2)")
        yield from _walk(inner, child, place, depth + 1)


def _children(tree: Uri, folder: str) -> Iterator[tuple[Uri, _Document]]:
    """Yield each document in the folder with this id, after its address."""
    listing = DocumentsContract.buildChildDocumentsUriUsingTree(tree, folder)
    for child in _query(service(), listing):
        yield DocumentsContract.buildDocumentUriUsingTree(tree, child.id), child


def _query(context: "Context", address: Uri) -> list[_Document]:
    """Return the documents at a content URI, with names that are safe as file names."""
    columns = [
        Columns.COLUMN_DOCUMENT_ID,
        Columns.COLUMN_DISPLAY_NAME,
        Columns.COLUMN_MIME_TYPE,
        Columns.COLUMN_SIZE,
        Columns.COLUMN_LAST_MODIFIED,
    ]
    rows = context.getContentResolver().query(address, array(columns), NULL, NULL)
    if rows is None:
        raise _unavailable_error()
    found = []
    with closing(rows):
        while rows.moveToNext():
            name = (rows.getString(1) or "").replace("/", "_").replace("\0", "_")
            is_folder = rows.getString(2) == Columns.MIME_TYPE_DIR
            size, modified = rows.getLong(3), rows.getLong(4) / 1000
            name = name if name.strip(".") else "_"
            found.append(_Document(rows.getString(0), name, is_folder, size, modified))
    return found


@contextmanager
def _java_errors_as_os_errors() -> Iterator[None]:
    """Turn a Java exception from a document's provider into an OSError."""
    try:
        yield
    except JavaException:
        raise _unavailable_error() from None


def _unavailable_error() -> OSError:
    """Return the OSError for a document that its provider won't give."""
    return OSError(errno.EIO, say("phone.files.withheld"))
