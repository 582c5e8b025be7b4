"""The teacher's notebook without a browser, and the presses that its tests share."""

from typing import NamedTuple

from zeclib.classroom import Classes, Marker, SetHomework
from zeclib.classroom.homework.hand_ins import read_hand_in
from zeclib.classroom.marking.teachers_classes import teachers_classes

from .homework import marks
from .panels import act, dom, press, question, restart, words


class Notebook(NamedTuple):
    bar: Classes
    setting: SetHomework
    marker: Marker


def own_class(name="10B"):
    """Say that no learner uses this computer, and open a class of that name unless one is open."""
    classes = teachers_classes()
    if classes.is_shared is not False:
        classes.say_shared(False)
    if not classes.is_open:
        classes.open(classes.create(name))


def notebook(new_kernel=True):
    if new_kernel:
        restart()
    return Notebook(Classes(), SetHomework(), Marker())


def name_class(bar, name):
    """Returns what was downloaded. If it is asked, it says that no learner uses the computer."""
    act(bar, "class", "new")
    files = press(bar, "Open it", **{"class-name": name})
    return act(bar, "reply", 1) if "Do learners use" in question(bar) else files


def give(panel, *files):
    act(panel, "hand_ins", files={read_hand_in(file).file_name: file for file in files})
    return panel


def enrol(panel, *names):
    act(panel, "roster", files={"list.csv": "\n".join(["Name", *names]).encode()})
    act(panel, "roster_use")


def shown(panel):
    return marks(panel.open_class.results)


def type_marks(panel, name, **typed):
    press(panel, name)
    press(panel, "Save", **{key.replace("Q", "mark-Q"): held for key, held in typed.items()})
    press(panel, "Back to the class")


def choose(panel, action, text):
    (menu,) = (each for each in dom(panel).iter("select") if each.get("data-action") == action)
    act(panel, action, next(o for o in menu.iter("option") if text in o.text).get("value"))


def code_on_show(panel):
    return next((words(p) for p in dom(panel).iter("p") if p.get("class") == "zl-code"), None)


def on_disk(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())
