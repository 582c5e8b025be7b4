"""The reference says what the docstrings say today. Its examples and links are tested as docs."""

import pytest
import reference
from reference_contents import PAGES, imported


def test_the_stored_pages_are_up_to_date():
    assert reference.stored() == reference.pages(), "Run: python tests/notebooks/reference.py"


def test_storing_mends_a_stale_page_and_deletes_a_stray_one(tmp_path, monkeypatch):
    monkeypatch.setattr(reference, "DOCS", tmp_path)
    reference.store()
    (tmp_path / "reference" / PAGES[0].file).write_text("Stale", "utf-8")
    (tmp_path / "reference" / "stray.md").write_text("Stray", "utf-8")
    assert reference.stored() != reference.pages()
    reference.store()
    assert reference.stored() == reference.pages()


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("play", "play(rules, strategy, hands=1, seed=None)"),
        ("Hand", "Hand(rules, *, limits=Limits(), purses=None, banker=None)"),
        ("Hand", "- **`Hand.bet(player, on, stake=1)`**"),
        ("Hand", "- **`Hand.length`**"),
        ("Deck", "- **`Deck.french(packs=1)`**"),
        ("Ask", "Ask(keep=None)"),  # whose class is made by a decorator
        ("REDEAL", "a run that does not count"),  # a constant
        ("first_of", "```python\n>>> from zeclib import first_of\n"),
        ("exact", "[`Deck`](hands.md#deck)"),
        ("derive", "[docs/deals.md](../deals.md#formulas)"),
    ],
)
def test_an_entry_shows(name, expected):
    assert expected in reference._entry(*imported("zeclib", name))


def test_an_argument_is_not_linked_to_the_function_of_the_same_name():
    assert "- `exact` is" in reference._entry(*imported("zeclib", "compare"))
