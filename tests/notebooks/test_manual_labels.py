"""A button, box or heading that the manual names in bold is one that the course really has."""

import re
from functools import cache

import pytest
from lesson_kernel import ROOT

PAGES = ["learners", "saved-work", "practice", "teachers", "printouts", "pool", "classes"]
PAGES += ["homework", "marking", "platforms", "authoring"]
MADE_FROM_PARTS = {"Use 30 names", "Simulate a class of 30", "Count as wins", "Count as losses"}


@cache
def words_of_the_course():
    patterns = ("zeclib/**/*.py", "zeclib/**/*.js", "notebooks/**/*.ipynb")
    return "\n".join(path.read_text("utf-8") for each in patterns for path in ROOT.glob(each))


def labels(text):
    """Leaves out bold terms, which have no capital, and bold sentences, which end in a stop."""
    bold = (" ".join(each.split()) for each in re.findall(r"\*\*([^*]+)\*\*", text))
    parts = (part for each in bold if each[-1] not in ".," for part in each.split(" ▸ "))
    return {part for part in parts if not part[0].islower()}


@pytest.mark.parametrize("page", PAGES)
def test_each_label_is_in_the_course(page):
    named = labels((ROOT / "docs" / f"{page}.md").read_text("utf-8")) - MADE_FROM_PARTS
    assert named and [each for each in named if each not in words_of_the_course()] == []
