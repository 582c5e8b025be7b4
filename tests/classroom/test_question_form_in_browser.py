"""The question form in Chromium, where what is typed reaches Python only after a pause."""

import pytest

from zeclib.questions import bank

pytestmark = [pytest.mark.browser, pytest.mark.slow]


def test_a_choice_is_written_by_mouse_with_a_change_of_mind(lab):
    from playwright.sync_api import expect

    page = lab.run("from zeclib.classroom import MyQuestions\nMyQuestions()")
    file = lab.folder / "exercises" / "my-questions.toml"

    def click(name, at=0):
        page.locator(".zl").get_by_role("button", name=name, exact=True).nth(at).click()
        lab.settle()

    def box(name):
        return page.get_by_role("textbox", name=name, exact=True)

    try:
        click("Write a question")
        page.get_by_label("It asks for").select_option("choice")
        click("Add an option")
        typed = {"Title": "Heads", "Question": "Is it $\\frac12$?", "Option A": "Less"}
        for name, text in (typed | {"Option B": "More", "Option C": "Yes"}).items():
            box(name).fill(text)
        page.get_by_label("C is right").check()
        click("Remove this", 1)
        click("Yes, remove it")
        expect(box("Option B")).to_have_value("Yes")
        expect(page.locator(".zl-beside")).to_contain_text("B: Yes")
        assert lab.axe() == []
        for place in box("Title"), page.get_by_label("Keep it for tests"):
            place.evaluate("node => node.scrollIntoView({ block: 'center' })")
            expect(page.get_by_role("button", name="Save the question")).to_be_in_viewport(ratio=1)
            expect(page.get_by_text("Proofreading finds")).to_be_in_viewport(ratio=1)
        box("Option A").fill("No")
        click("Save the question")
        (asked,) = bank.lessons(file.parent)[-1].questions.values()
        assert (asked.part().choices, asked.title) == ({"A": "No", "B": "Yes"}, "Heads")
        click("Write a question")
        expect(box("Title")).to_have_value("")
    finally:
        file.unlink(missing_ok=True)  # the server's folder serves other tests too
