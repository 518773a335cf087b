from urllib.parse import quote

import pytest
from jnius import autoclass, cast

from vestige.core.errors import Refused
from vestige.device.android.documents import STORAGE
from vestige.device.handset import Permission


@pytest.mark.parametrize(
    ("answers", "outcomes"),
    [
        ("yes", "GRANTED"),
        ("back back no back no back", "REFUSED REFUSED REFUSED REFUSED BARRED BARRED"),
        ("no yes back", "REFUSED GRANTED REFUSED"),  # it was allowed for that once
    ],
)
async def test_the_microphone_is_barred_only_by_two_refusals(phone, handset, answers, outcomes):
    assert await handset.ask_for_microphone() is Permission.GRANTED
    assert list(phone.told) == []
    for answer, outcome in zip(answers.split(), outcomes.split(), strict=True):
        phone.mayRecord, phone.answer = False, answer
        assert await handset.ask_for_microphone() is Permission[outcome]
    assert "RECORD_AUDIO android.permission.POST_NOTIFICATIONS" in phone.told[0]


def test_the_engine_is_bound_while_the_app_shows_and_again_after_it_has_ended(phone, handset):
    handset._activity.onStart()
    phone.binding.onBindingDied(None)
    assert list(phone.told) == ["bind org.vestige.app.ServiceEngine 64"] * 2  # important, no more
    handset._activity.onStop()
    assert phone.binding is None


def test_a_correction_after_a_backspace_or_a_reset_takes_no_other_words(handset):
    sdl, keyboard = autoclass("org.libsdl.app.SDLActivity"), autoclass("doubles.Keyboard")
    handset._activity.finishLoad()
    handset.reset_keyboard(multiline=True)
    sdl.type("I saw teh🍵")
    sdl.pressBackspace()
    sdl.correct("the")
    assert keyboard.text == "I saw the"
    keyboard.text = "Earlier, "  # the cursor has moved
    handset.reset_keyboard(multiline=True)
    sdl.pressBackspace()
    sdl.correct(" too")
    assert keyboard.text == "Earlier, too"


@pytest.mark.parametrize(("multiline", "kind"), [(True, 1 | 1 << 17), (False, 1)])
def test_the_keyboard_is_asked_not_to_learn_and_a_page_has_return(handset, multiline, kind):
    handset._activity.finishLoad()
    handset.reset_keyboard(multiline)
    about = autoclass("doubles.Keyboard").about
    assert (about.imeOptions, about.inputType) == (1 << 24, kind)


def test_the_way_past_a_refusal_is_the_apps_own_settings(phone, handset):
    handset.open_settings()
    assert phone.started.getAction() == "the app's settings"
    assert phone.started.getDataString() == "package:org.vestige.app"


async def test_the_phones_lock_is_passed_or_not(phone, handset):
    assert handset.has_screen_lock()
    assert await handset.unlock() is False
    phone.answer = "yes"
    assert await handset.unlock() is True


def test_the_window_is_secure_and_ignores_what_another_app_launches_it_with(phone, handset):
    phone.launch("org.vestige.MainActivity", "org.kivy.LAUNCH")
    assert phone.windowFlags == 8192
    assert handset._activity.mActivity.getIntent().getAction() == "main"
    assert not handset.asked_to_record()


def test_the_shortcut_asks_once_and_not_after_the_app_was_left(phone, handset):
    phone.launch("org.vestige.RecordActivity", "main")
    assert phone.started.getAction() == "org.vestige.MainActivity"
    assert [handset.asked_to_record(), handset.asked_to_record()] == [True, False]
    phone.launch("org.vestige.RecordActivity", "main")
    handset._activity.onStart()
    handset._activity.onStop()
    assert not handset.asked_to_record()


def test_the_keyboard_covers_what_of_it_is_above_the_navigation_bar(phone, handset):
    assert handset.under_keyboard() == 0
    phone.keyboard = 1000
    assert handset.under_keyboard() == 1000 - (2340 - 100 - 2100)


def test_a_start_that_android_refuses_is_left_for_the_next(phone, handset):
    for phone.inSight in (False, True):
        handset.start_engine()
    assert list(phone.told) == ["start the engine"]


@pytest.mark.parametrize(
    ("authority", "folder", "path"),
    [
        (STORAGE, "primary:Documents/日記: 2027", "/storage/emulated/10/Documents/日記: 2027"),
        (STORAGE, "1A2B-3C4D:Download/kept", "/storage/1A2B-3C4D/Download/kept"),
        (STORAGE, "primary:DCIM", None),
        (STORAGE, "1A2B-3C4D:", None),
        ("a.cloud.drive", "primary:Documents", None),
    ],
)
async def test_an_export_goes_only_where_a_path_reaches(phone, handset, authority, folder, path):
    assert await handset.pick_to_write() is None
    phone.picked = f"content://{authority}/tree/{quote(folder, safe='')}"
    if path:
        assert await handset.pick_to_write() == path
    else:
        with pytest.raises(Refused, match="only in Documents and Download"):
            await handset.pick_to_write()


@pytest.mark.parametrize(
    ("name", "kind"), [("日記 #1?.pdf", "application/pdf"), ("odd", "application/octet-stream")]
)
def test_a_shared_file_can_be_read_where_it_lies(phone, handset, tmp_path, name, kind):
    (file := tmp_path / name).write_text("seven b")
    handset.share(file)
    sent, provider = phone.started, autoclass("org.vestige.SharedFiles")()
    assert (sent.getAction(), sent.getType(), sent.getFlags()) == ("send", kind, 1)  # to read
    address = cast("android.net.Uri", sent.getExtras().getParcelable("stream"))
    assert address.getAuthority() == "org.vestige.app.shared"
    row = provider.query(address, ["_size", "_display_name"], None, None, None)
    assert (row.getLong(0), row.getString(1)) == (7, name)
    provider.openFile(address, "w")
    assert list(phone.told) == [f"read {file}"]
