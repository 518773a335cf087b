"""The app's window on the phone: permissions, the system's picker and lock, and the service."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import trio
from jnius import JavaException, autoclass, cast

from vestige.core.errors import Refused
from vestige.device.android.documents import STORAGE, name_of, writable_path
from vestige.device.android.java import MICROPHONE, array, home, may_record, system
from vestige.device.handset import Permission
from vestige.wording import say

if TYPE_CHECKING:
    from android.app import Activity, KeyguardManager
    from android.content import Intent
    from android.net import Uri
    from android.os import Bundle
    from android.provider import DocumentsContract, Settings
    from java.util.concurrent import Future

    class MainActivity(Activity):
        def takeShortcut(self) -> bool: ...
        def underKeyboard(self) -> int: ...
        def resetKeyboard(self, multiline: bool) -> None: ...
        def ask(self, permissions: list[str]) -> Future[None]: ...
        def pick(self, intent: Intent) -> Future[str | None]: ...
        def share(self, path: str) -> None: ...
        def unlock(self, title: str) -> Future[bool]: ...

else:
    KeyguardManager = autoclass("android.app.KeyguardManager")
    Intent = autoclass("android.content.Intent")
    Uri = autoclass("android.net.Uri")
    Bundle = autoclass("android.os.Bundle")
    DocumentsContract = autoclass("android.provider.DocumentsContract")
    Settings = autoclass("android.provider.Settings")

T = TypeVar("T")

NOTIFICATIONS = "android.permission.POST_NOTIFICATIONS"
LOOK_SECONDS = 0.05


class AndroidHandset:
    """The `Handset` of a real phone, through the app's activity."""

    def __init__(self) -> None:
        activity = autoclass("org.kivy.android.PythonActivity").mActivity
        self._activity: MainActivity = cast("org.vestige.MainActivity", activity)
        self._engine = autoclass(f"{self._activity.getPackageName()}.ServiceEngine")
        self._check = autoclass(f"{self._activity.getPackageName()}.ServiceCheck")
        self.home = home(self._activity)
        self._refused_before = self.home.with_name("microphone-refused")

    def start_engine(self) -> None:
        """Ask Android to start the engine's service, ignoring a refusal."""
        with suppress(JavaException):  # the app has just left the screen
            self._engine.start(self._activity, "")

    def start_self_check(self, address: Path) -> None:
        """Start the self-check's service, ignoring a refusal by Android."""
        with suppress(JavaException):  # likewise
            self._check.start(self._activity, str(address))

    async def ask_for_microphone(self) -> Permission:
        """Ask for the microphone and notifications, unless it may record, and return the outcome.

        Android gives the same answer after the first dialog is dismissed as when it will never ask
        again (BARRED). Only the second follows a refusal, so a refusal is remembered in a file.
        """
        if not may_record(self._activity):
            self._note_refusal()
            await _await_future(self._activity.ask(array([MICROPHONE, NOTIFICATIONS])))
        if may_record(self._activity):
            self._refused_before.unlink(missing_ok=True)
            return Permission.GRANTED
        asks_again = self._note_refusal() or not self._refused_before.exists()
        return Permission.REFUSED if asks_again else Permission.BARRED

    def open_settings(self) -> None:
        """Open the app's page in Android's settings."""
        page = Intent(Settings.ACTION_APPLICATION_DETAILS_SETTINGS)
        page.setData(Uri.parse(f"package:{self._activity.getPackageName()}"))
        self._activity.startActivity(page)

    def has_screen_lock(self) -> bool:
        """Return whether the phone has a PIN, pattern or password."""
        activity = self._activity
        return system(activity, activity.KEYGUARD_SERVICE, KeyguardManager).isDeviceSecure()

    async def unlock(self) -> bool:
        """Show Android's unlock prompt, and return whether the user passed it."""
        return bool(await _await_future(self._activity.unlock(say("lock.locked.prompt"))))

    def asked_to_record(self) -> bool:
        """Return whether the record shortcut was used, and clear that request."""
        return self._activity.takeShortcut()

    def under_keyboard(self) -> int:
        """Return how much of the window the keyboard covers."""
        return self._activity.underKeyboard()

    def reset_keyboard(self, multiline: bool) -> None:
        """Restart the keyboard, for a field of one line or of several."""
        self._activity.resetKeyboard(multiline)

    async def pick_to_read(self, folder: bool) -> str | None:
        """Let the user pick a file or folder, and return its name, or None if they don't."""
        intent = Intent(Intent.ACTION_OPEN_DOCUMENT_TREE if folder else Intent.ACTION_OPEN_DOCUMENT)
        if not folder:
            intent.addCategory(Intent.CATEGORY_OPENABLE).setType("*/*")
        if not (address := await self._pick(intent)):
            return None
        if folder:
            top = DocumentsContract.getTreeDocumentId(address)
            address = DocumentsContract.buildDocumentUriUsingTree(address, top)
        return await trio.to_thread.run_sync(name_of, self._activity, address)

    async def pick_to_write(self) -> str | None:
        """Show the folder picker, and return the folder's path, or None if cancelled.

        A folder outside Documents and Download is Refused, since only there can the app write by
        path. That way an export lands whole or not at all, and can be renewed with the app closed.
        """
        start = Bundle()
        documents = DocumentsContract.buildDocumentUri(STORAGE, "primary:Documents")
        start.putParcelable(DocumentsContract.EXTRA_INITIAL_URI, documents)
        intent = Intent(Intent.ACTION_OPEN_DOCUMENT_TREE).putExtras(start)
        if not (address := await self._pick(intent)):
            return None
        if not (path := writable_path(address)):
            raise Refused("phone.files.elsewhere")
        with suppress(JavaException):  # it is only for `Documents.names_in`
            resolver = self._activity.getContentResolver()
            resolver.takePersistableUriPermission(address, Intent.FLAG_GRANT_READ_URI_PERMISSION)
        return str(path)

    def share(self, file: Path) -> None:
        """Offer a file to other apps through Android's share sheet."""
        self._activity.share(str(file))

    def _note_refusal(self) -> bool:
        """Return whether the user has refused the microphone just once, and remember it if so."""
        if refused := self._activity.shouldShowRequestPermissionRationale(MICROPHONE):
            with suppress(OSError):  # the disk is full
                self._refused_before.touch()
        return refused

    async def _pick(self, intent: Intent) -> Uri | None:
        """Show a system picker, and return the URI that was chosen, or None."""
        address = await _await_future(self._activity.pick(intent))
        return Uri.parse(address) if address else None


async def _await_future(future: "Future[T]") -> T | None:
    """Wait for a Java future by polling, since it often completes while the app is paused."""
    while not future.isDone():  # noqa: ASYNC110
        await trio.sleep(LOOK_SECONDS)
    return future.get()
